package dev.shunt.core.shm.pairing;

/**
 * How many times the threshold of a busy connection is doubled in this process. It rises while
 * connections keep ending just after they have become busy.
 */
public final class BusyBar {
  private static final int MAX_DOUBLINGS = 4;

  /** Connections that no longer reach the bar cannot lower it, so it is forgotten after this. */
  private static final long MEMORY_NANOS = 10_000_000_000L;

  private volatile int doublings;
  private volatile long lastRise;

  int doublings(long now) {
    return now - lastRise < MEMORY_NANOS ? doublings : 0;
  }

  synchronized void raise(long now) {
    doublings = Math.min(MAX_DOUBLINGS, doublings(now) + 1);
    lastRise = now;
  }

  synchronized void lower() {
    doublings = Math.max(0, doublings - 1);
  }
}
