package dev.shunt.core.shm.waiting;

import java.io.IOException;
import java.io.RandomAccessFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads from {@code schedstat} how long a thread was ready but not running, which includes being
 * throttled by a quota. It follows whichever thread called last. One thread at a time may use it.
 */
public final class RunQueueGauge implements Contention.Gauge {
  /** A shorter wait is a wake-up, or the peer's turn on a shared processor. */
  private static final long HARMLESS_NANOS_PER_TURN = 50_000;

  /** Three numbers: nanoseconds running, nanoseconds queued, and turns on a processor. */
  private final byte[] line = new byte[64];

  /** Kept open, it goes on describing the thread that opened it. */
  private @Nullable RandomAccessFile file;

  private long followedThread;
  private long countedNanos;

  @Override
  public long takeQueuedNanos() {
    long queued = 0;
    try {
      if (file != null) {
        long before = countedNanos;
        countedNanos = read(file);
        queued = Math.max(0, countedNanos - before);
      }
      @SuppressWarnings("deprecation") // Its replacement is not in JDK 17.
      long caller = Thread.currentThread().getId();
      if (file == null || followedThread != caller) {
        close();
        followedThread = caller;
        file = new RandomAccessFile("/proc/thread-self/schedstat", "r");
        countedNanos = read(file);
      }
    } catch (IOException | SecurityException unknown) {
      // The thread has ended, descriptors are short, or this kernel does not say.
      close();
    }
    return queued;
  }

  private long read(RandomAccessFile from) throws IOException {
    from.seek(0);
    int length = from.read(line);
    long queuedNanos = 0;
    long turns = 0;
    int field = 0;
    for (int i = 0; i < length; i++) {
      if (line[i] < '0') {
        field++;
      } else if (field == 1) {
        queuedNanos = 10 * queuedNanos + line[i] - '0';
      } else if (field == 2) {
        turns = 10 * turns + line[i] - '0';
      }
    }
    return queuedNanos - turns * HARMLESS_NANOS_PER_TURN;
  }

  private void close() {
    try (RandomAccessFile closing = file) {
      file = null;
    } catch (IOException nothingWasWritten) {
      // The descriptor is gone either way.
    }
  }
}
