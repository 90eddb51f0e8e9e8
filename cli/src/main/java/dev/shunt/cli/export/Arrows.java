package dev.shunt.cli.export;

import dev.shunt.analysis.model.TracedSocket;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Matches each write with the read that received its first byte, whichever returns first. */
final class Arrows {
  static final int MAX_WAITING = 1 << 20;

  /** A moment inside a call on a track, and the bytes that the call moved. */
  record Anchor(int process, int track, long time, long from, long to) {}

  @FunctionalInterface
  interface Sink {
    void arrow(Anchor write, Anchor read) throws IOException;
  }

  private static final class Stream {
    final Deque<Anchor> writes = new ArrayDeque<>(2);
    final Deque<Anchor> reads = new ArrayDeque<>(2);
    long written;
  }

  private final Sink sink;
  private final Map<TracedSocket, Stream> bySender = new HashMap<>();
  private int waiting;
  private boolean overflowed;

  Arrows(Sink sink) {
    this.sink = sink;
  }

  /** Whether too many calls awaited their match at once, so that some have no arrow. */
  boolean overflowed() {
    return overflowed;
  }

  void wrote(TracedSocket socket, Anchor write) throws IOException {
    TracedSocket reader = socket.otherEnd();
    if (reader != null && socket.sharesOffsetsWithOtherEnd()) {
      Stream stream = bySender.computeIfAbsent(socket, sender -> new Stream());
      stream.written = write.to();
      if (write.from() < reader.received().bytes()) {
        add(stream.writes, write);
      }
      match(stream);
    }
  }

  void read(TracedSocket socket, Anchor read) throws IOException {
    TracedSocket writer = socket.otherEnd();
    // The last write may never have returned, so one may begin at the very end.
    if (writer != null
        && socket.sharesOffsetsWithOtherEnd()
        && read.from() <= writer.sent().bytes()) {
      Stream stream = bySender.computeIfAbsent(writer, sender -> new Stream());
      add(stream.reads, read);
      match(stream);
    }
  }

  private void add(Deque<Anchor> queue, Anchor anchor) {
    if (waiting >= MAX_WAITING && queue.poll() != null) {
      overflowed = true;
      waiting--;
    }
    queue.add(anchor);
    waiting++;
  }

  private void match(Stream stream) throws IOException {
    for (Anchor read = stream.reads.peek(); read != null; read = stream.reads.peek()) {
      while (!stream.writes.isEmpty() && stream.writes.element().from() < read.to()) {
        Anchor write = stream.writes.remove();
        waiting--;
        if (write.from() >= read.from()) {
          sink.arrow(write, read);
        }
      }
      if (stream.written < read.to()) {
        return;
      }
      stream.reads.remove();
      waiting--;
    }
  }
}
