package dev.shunt.core.shm.waiting;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells when this process's threads queue for a processor. An idle spin then takes its time from a
 * neighbour or from a CPU quota, however well it pays the spinner, so spinners rest: they only take
 * turns. Any thread may call.
 */
public final class Contention {
  /** Where the waits are measured. */
  public interface Gauge {
    /** The time that one recently spinning thread has queued since the last call. */
    long takeQueuedNanos();
  }

  private static final long WINDOW_NANOS = 20_000_000;

  /** Queueing for up to one part in so many is a JVM's own housekeeping. */
  private static final int TOLERATED_PART = 10;

  /** So is a burst of this length, such as a collection or a compilation. */
  private static final long TOLERATED_BURST_NANOS = 100_000_000;

  /** A try may queue for one part in so many of the rest before it, so a hiccup does not end it. */
  private static final int TRIAL_PART = 128;

  /** A first rest is so many times the queueing that caused it. It doubles while tries fail. */
  private static final int REST_FACTOR = 8;

  /** The most that one yield counts, since a stopped process says nothing about its neighbours. */
  private static final long TIME_SLICE_NANOS = 5_000_000;

  private static final long MAX_REST_NANOS = 1L << 31;

  private final Gauge gauge;
  private final AtomicLong windowEnd = new AtomicLong(System.nanoTime());
  private final AtomicLong yieldedNanos = new AtomicLong();
  private volatile boolean resting;

  // Under this monitor.
  private long windowStart = windowEnd.get();
  private long debtNanos;
  private long restNanos;

  public Contention(Gauge gauge) {
    this.gauge = gauge;
  }

  boolean isHigh(long now) {
    long end = windowEnd.get();
    if (now - end >= 0 && windowEnd.compareAndSet(end, now + WINDOW_NANOS)) {
      closeWindow(now);
    }
    return resting;
  }

  /** A yield gave the processor away for a whole time slice, which the gauge may average away. */
  void noteLongYield(long nanos) {
    yieldedNanos.addAndGet(Math.min(nanos, TIME_SLICE_NANOS));
  }

  private synchronized void closeWindow(long now) {
    long queued = Math.max(gauge.takeQueuedNanos(), yieldedNanos.getAndSet(0));
    long windowNanos = now - windowStart;
    windowStart = now;
    if (resting) {
      // A rest proves nothing: it may be what made it quiet, and a busy host is slow to wake it.
      resting = false;
      debtNanos = TOLERATED_BURST_NANOS - restNanos / TRIAL_PART;
      return;
    }
    debtNanos = Math.max(0, debtNanos + queued - windowNanos / TOLERATED_PART);
    if (debtNanos > TOLERATED_BURST_NANOS) {
      restNanos = Math.min(MAX_REST_NANOS, Math.max(REST_FACTOR * queued, 2 * restNanos));
      windowEnd.set(BackOff.roundTimeAfter(now, restNanos));
      resting = true;
    } else {
      // Gradually, since a quota leaves quiet windows between its bursts.
      restNanos = Math.max(0, restNanos - windowNanos);
    }
  }
}
