package dev.shunt.core.perturb;

import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import org.jspecify.annotations.Nullable;

/**
 * The hard faults that hold one direction back, and how far its bytes have got past them. Selectors
 * ask as well as the thread that moves the bytes, so all is under the monitor.
 */
final class Pace {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  /** A capped stream moves in steps of this share of a second's bytes. */
  private static final int STEPS_PER_SECOND = 50;

  private final Dice dice;
  private final boolean output;
  private @Nullable FaultRule latency;
  private @Nullable FaultRule bandwidth;
  private @Nullable FaultRule stall;
  private long position;
  private long heldUntil = System.nanoTime();
  private long stalledUntil = heldUntil;

  /** With latency, the bytes before this position have served or are serving their wait. */
  private long noticedUpTo;

  private boolean noticedEnd;

  Pace(Dice dice, boolean output) {
    this.dice = dice;
    this.output = output;
    this.latency = dice.forConnection(FaultKind.LATENCY, output);
    this.bandwidth = dice.forConnection(FaultKind.BANDWIDTH, output);
    this.stall = dice.forConnection(FaultKind.STALL, output);
  }

  synchronized void addStall(FaultRule rule) {
    stall = stall == null || rule.after < stall.after ? rule : stall;
  }

  /** How many of these bytes may move before the next hold. */
  synchronized long allowed(long length) {
    long allowed = bandwidth == null ? length : Math.min(length, step());
    if (stall != null && stall.after > position) {
      allowed = Math.min(allowed, stall.after - position);
    }
    return noticedUpTo > position ? Math.min(allowed, noticedUpTo - position) : allowed;
  }

  /** What a capped stream moves at once; 0 if it has no cap. */
  synchronized long step() {
    return bandwidth == null ? 0 : Math.max(1, bandwidth.bytesPerSecond / STEPS_PER_SECOND);
  }

  synchronized void advance(long count) {
    if (count <= 0) {
      return;
    }
    if (bandwidth != null
        && position == 0
        && !dice.fire(
            bandwidth, Dice.directionKey(output) + ":limit=" + bandwidth.bytesPerSecond)) {
      bandwidth = null;
    }
    if (bandwidth != null) {
      holdFor(count * NANOS_PER_SECOND / bandwidth.bytesPerSecond);
    }
    position += count;
    noticedEnd = false;
  }

  /** How much longer nothing may move. */
  synchronized long heldNanos() {
    FaultRule due = stall;
    if (due != null && position >= due.after) {
      stall = null;
      if (dice.fire(due, ":after=" + due.after + Dice.directionKey(output) + Dice.timeKey(due))) {
        holdFor(due.nanos);
        stalledUntil = heldUntil;
      }
    }
    return Math.max(0, heldUntil - System.nanoTime());
  }

  /** Lets a stall that is due begin. */
  synchronized boolean isStalled() {
    return heldNanos() > 0 && isStalling();
  }

  synchronized boolean mayStall() {
    return stall != null || isStalling();
  }

  synchronized boolean isStalling() {
    return stalledUntil - System.nanoTime() > 0;
  }

  /** Whether the stream's end, which comes after so many more bytes, would still meet a hold. */
  synchronized boolean holdsEndAfter(long count) {
    return allowed(count) < count
        || (latency != null && !noticedEnd)
        || (stall != null && position + count >= stall.after);
  }

  /** Whether bytes that come now would have to serve a wait first. */
  synchronized boolean awaitsArrival() {
    return latency != null && position >= noticedUpTo && !noticedEnd;
  }

  /** With a count of 0, it is the end of the stream or a reset that has arrived. */
  synchronized void arrived(long count) {
    FaultRule rule = awaitsArrival() ? latency : null;
    if (rule != null && position == 0 && !dice.fire(rule, Dice.timeKey(rule))) {
      latency = null;
    } else if (rule != null) {
      noticedUpTo = position + count;
      noticedEnd = count == 0;
      holdFor(rule.nanos);
    }
  }

  /** Lets every waiter go, and holds nothing back from now on. */
  synchronized void release() {
    stall = null;
    latency = null;
    bandwidth = null;
    heldUntil = System.nanoTime();
    stalledUntil = heldUntil;
  }

  private void holdFor(long nanos) {
    long now = System.nanoTime();
    heldUntil = (heldUntil - now > 0 ? heldUntil : now) + nanos;
  }
}
