package dev.shunt.core.perturb;

import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import org.jspecify.annotations.Nullable;

/**
 * The hard faults that hold one direction back, and how far its bytes have got past them. Selectors
 * ask as well as the thread that moves the bytes, so all is under the monitor.
 */
final class Pace {
  /** About as far as Linux lets a connection's window grow. */
  private static final long MAX_WINDOW = 4 << 20;

  private final Dice dice;
  private final boolean output;
  private @Nullable Delay delay;
  private @Nullable Throttle throttle;

  /** The one that has yet to begin, and the one that began last. */
  private @Nullable FaultRule stall;

  private @Nullable FaultRule begun;
  private long stalledUntil = System.nanoTime();
  private long position;

  // What is known to wait before a delay or a throttle.
  private long arrivedUpTo;
  private boolean ended;

  Pace(Dice dice, boolean output) {
    this.dice = dice;
    this.output = output;
    this.delay = Delay.of(dice, output);
    this.throttle = Throttle.of(dice, output);
    this.stall = dice.forConnection(FaultKind.STALL, output);
    FaultRule late = dice.forConnection(FaultKind.LATE, output);
    if (late != null) {
      addStall(late);
    }
  }

  synchronized void addStall(FaultRule rule) {
    stall = stall == null || rule.after < stall.after ? rule : stall;
  }

  /** How many of these bytes may move before the next hold. */
  synchronized long allowed(long length) {
    long limit = throttle != null ? throttle.paidUpTo() : delay != null ? delay.ripeUpTo() : 0;
    long allowed = limit > position ? Math.min(length, limit - position) : length;
    return stall != null && stall.after > position
        ? Math.min(allowed, stall.after - position)
        : allowed;
  }

  /** How many bytes must wait here for the link to be kept busy. */
  synchronized long window() {
    long latency = delay == null ? 0 : delay.nanos();
    return throttle != null ? throttle.bytesIn(latency) : latency > 0 ? MAX_WINDOW : 0;
  }

  synchronized void advance(long count) {
    position += Math.max(0, count);
  }

  /** How much longer nothing may move. */
  synchronized long heldNanos() {
    FaultRule due = stall;
    if (due != null && position >= due.after) {
      stall = null;
      if (dice.fire(due, keysOf(due))) {
        holdFor(due, dice.plan.nanosLeft(due));
      }
    }
    long stalled = stalledUntil - System.nanoTime();
    if (stalled > 0) {
      return stalled;
    }
    long ripe = delay == null ? arrivedUpTo : delay.ripeUpTo();
    if (position < ripe) {
      return throttle == null ? 0 : throttle.heldNanos(position, ripe);
    }
    return delay == null ? 0 : delay.nanosToNext();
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

  /** The rule that keeps every byte back now, if any. */
  synchronized @Nullable FaultRule holder() {
    return isStalling() ? begun : null;
  }

  synchronized void holdFor(FaultRule rule, long nanos) {
    if (System.nanoTime() + nanos - stalledUntil > 0) {
      stalledUntil = System.nanoTime() + nanos;
      begun = rule;
    }
  }

  synchronized void endStall() {
    stalledUntil = System.nanoTime();
  }

  /** Whether the stream's end, which comes after so many more bytes, would still meet a hold. */
  synchronized boolean holdsEndAfter(long count) {
    return allowed(count) < count
        || delaysEnd()
        || (stall != null && position + count >= stall.after);
  }

  synchronized boolean delaysEnd() {
    return delay != null && !delay.hasEndCrossed();
  }

  /** Whether bytes move only after it has been told of them. */
  synchronized boolean isMetered() {
    return delay != null || throttle != null;
  }

  /** Whether it is metered, and knows of nothing that could move. */
  synchronized boolean awaitsArrival() {
    return isMetered() && position >= arrivedUpTo && !ended;
  }

  synchronized long position() {
    return position;
  }

  /** The bytes up to this offset are waiting, and perhaps the end of the stream or a reset. */
  synchronized void arrived(long upTo, boolean ends) {
    if (upTo > Math.max(arrivedUpTo, position)) {
      arrivedUpTo = upTo;
      if (delay != null) {
        delay.send(upTo);
      }
    }
    ended |= ends;
    if (ends && delay != null) {
      delay.sendEnd(upTo);
    }
  }

  /** Lets every waiter go, and holds nothing back from now on. */
  synchronized void release() {
    stall = null;
    delay = null;
    throttle = null;
    endStall();
  }

  private String keysOf(FaultRule hold) {
    String keys =
        hold.kind == FaultKind.STALL
            ? Dice.directionKey(output) + Dice.timeKey(hold)
            : hold.hasTime ? Dice.timeKey(hold) : "";
    return ":after=" + hold.after + keys + Dice.optionalKey("hurry", hold.hurryNanos);
  }
}
