package dev.shunt.it.soak;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs every dialogue on one selector's thread. */
final class SelectorDriver implements Driver {
  private record Job(Dialogue dialogue, CompletableFuture<Optional<IOException>> outcome) {}

  private final Selector selector = Selector.open();
  private final Queue<Job> arrivals = new ConcurrentLinkedQueue<>();
  private final List<Runnable> departures = new ArrayList<>();

  SelectorDriver() throws IOException {
    new Thread(this::loop, "selector").start();
  }

  @Override
  public CompletableFuture<Optional<IOException>> run(Dialogue dialogue) {
    Job job = new Job(dialogue, new CompletableFuture<>());
    arrivals.add(job);
    selector.wakeup();
    return job.outcome;
  }

  private void loop() {
    try {
      while (true) {
        for (Job job = arrivals.poll(); job != null; job = arrivals.poll()) {
          job.dialogue.channel.configureBlocking(false).register(selector, interest(job), job);
        }
        // A cancelled key holds its socket open until the next selection.
        List<Runnable> cancelled = List.copyOf(departures);
        departures.clear();
        if (cancelled.isEmpty()) {
          selector.select(this::serve);
        } else {
          selector.selectNow(this::serve);
        }
        cancelled.forEach(Runnable::run);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void serve(SelectionKey key) {
    Job job = (Job) key.attachment();
    try {
      boolean moved = job.dialogue.step();
      while (moved && job.dialogue.isWriting() && !job.dialogue.isDone()) {
        moved = job.dialogue.step();
      }
      if (job.dialogue.isDone()) {
        depart(key, job, Optional.empty());
      } else {
        key.interestOps(interest(job));
      }
    } catch (IOException end) {
      depart(key, job, Optional.of(end));
    }
  }

  private void depart(SelectionKey key, Job job, Optional<IOException> end) {
    key.cancel();
    departures.add(() -> job.outcome.complete(end));
  }

  private static int interest(Job job) {
    return job.dialogue.isWriting() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ;
  }
}
