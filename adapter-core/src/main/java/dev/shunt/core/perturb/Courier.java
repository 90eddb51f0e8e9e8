package dev.shunt.core.perturb;

import dev.shunt.core.Host;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Sends what {@link SendBuffer}s hold, on a thread that lives only while they hold something. */
final class Courier implements Runnable {
  /** The kernel would go on sending after an exit, but these bytes are in the JVM. */
  private static final long EXIT_NANOS = 10_000_000_000L;

  private static final long LAST_TRY_NANOS = 1_000_000_000;

  final Host host;
  private final Set<SendBuffer> buffers = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean running = new AtomicBoolean();

  Courier(Host host) {
    this.host = host;
  }

  /** Under the buffer's monitor. */
  void add(SendBuffer buffer) {
    buffers.add(buffer);
    if (running.compareAndSet(false, true)) {
      try {
        host.startThread("shunt-send", this);
      } catch (OutOfMemoryError noThread) {
        // The next write drains its buffer, and tries again.
        running.set(false);
      }
    }
  }

  @Override
  public void run() {
    do {
      while (!buffers.isEmpty()) {
        Pause.unpinned(FaultyConnection.HOLD_STEP_NANOS);
        visit();
      }
      running.set(false);
    } while (!buffers.isEmpty() && running.compareAndSet(false, true));
  }

  /** Waits a while for bytes that are on their way, and then lets them go at once. */
  void exiting() {
    for (SendBuffer buffer : buffers) {
      if (buffer.heldNanos() > SendBuffer.ORPHAN_NANOS) {
        buffer.giveUp();
      }
    }
    awaitBytes(EXIT_NANOS);
    for (SendBuffer buffer : buffers) {
      buffer.hurry();
    }
    awaitBytes(LAST_TRY_NANOS);
    for (SendBuffer buffer : buffers) {
      buffer.giveUp();
    }
  }

  private void awaitBytes(long nanos) {
    for (long start = System.nanoTime(); visit() && System.nanoTime() - start < nanos; ) {
      Pause.unpinned(FaultyConnection.HOLD_STEP_NANOS);
    }
  }

  /** Returns whether bytes are left. */
  private boolean visit() {
    boolean left = false;
    for (SendBuffer buffer : List.copyOf(buffers)) {
      synchronized (buffer) {
        buffer.drain();
        if (buffer.isForgotten()) {
          buffer.giveUp();
        }
        if (buffer.isIdle()) {
          buffers.remove(buffer);
        }
        left |= buffer.holdsBytes();
      }
    }
    return left;
  }
}
