package dev.shunt.bench.work;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/**
 * Many threads a side, each with a connection. The server computes before each reply. The mean is
 * the time between two replies to any thread, so it stands for throughput.
 */
final class BusyThreads implements Conversation {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> tasks = new ArrayList<>();
  private final Recorder latencies = new Recorder(3);
  private final ReadWriteLock working = new ReentrantReadWriteLock();
  private volatile Turns turns = Turns.alone();
  private volatile boolean over;

  @Override
  public void serve(Plan plan) throws Exception {
    try (ServerSocketChannel listener = Rendezvous.listen(plan)) {
      while (tasks.size() < plan.count()) {
        Pipe pipe = new ChannelPipe(Rendezvous.accept(listener), plan);
        tasks.add(threads.submit(() -> answer(pipe, plan.size())));
      }
    }
    awaitTasks();
  }

  private static boolean answer(Pipe pipe, int size) throws IOException {
    Computation computation = new Computation();
    Pipe.Sink reply =
        request -> {
          computation.run();
          pipe.send(request);
        };
    try (pipe) {
      while (pipe.receive(size, reply)) {}
    }
    return true;
  }

  @Override
  public Measurement measure(Plan plan) throws Exception {
    List<Pipe> pipes = new ArrayList<>();
    while (pipes.size() < plan.count()) {
      pipes.add(new ChannelPipe(Rendezvous.connect(plan), plan));
    }
    CpuClock cpu = new CpuClock(Rendezvous.bothPids(plan));
    pipes.forEach(pipe -> tasks.add(threads.submit(() -> ask(pipe, plan.size()))));
    Thread.sleep(plan.warmup().toMillis());
    // Holding the lock keeps the threads still while the other variants warm up.
    working.writeLock().lock();
    try {
      turns = Turns.join(plan.directory());
      cpu.restart();
      latencies.reset();
    } finally {
      working.writeLock().unlock();
    }
    Histogram samples = Measurement.newHistogram();
    do {
      TimeUnit.NANOSECONDS.sleep(turns.endAfter(plan.duration().toNanos()) - turns.start());
      samples.add(latencies.getIntervalHistogram());
    } while (samples.getTotalCount() == 0 && tasks.stream().noneMatch(Future::isDone));
    long elapsed = (System.nanoTime() - turns.start()) / turns.players();
    long cpuNanos = cpu.elapsedNanos();
    over = true;
    awaitTasks();
    return Measurement.of(samples, 1, cpuNanos, 0).spreadOver(elapsed);
  }

  private boolean ask(Pipe pipe, int size) throws IOException {
    Caller caller = new Caller(size);
    try (pipe) {
      while (!over) {
        turns.awaitOwn();
        working.readLock().lock();
        try {
          long start = System.nanoTime();
          caller.roundTrip(pipe);
          latencies.recordValue(System.nanoTime() - start);
        } finally {
          working.readLock().unlock();
        }
      }
    }
    return true;
  }

  private void awaitTasks() throws InterruptedException, ExecutionException {
    for (Future<?> task : tasks) {
      task.get();
    }
  }
}
