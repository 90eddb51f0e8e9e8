package dev.shunt.core.perturb;

import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import org.jspecify.annotations.Nullable;

/**
 * One direction's position, and the hard faults that hold it back or end it. Selectors ask as well
 * as the thread that moves the bytes, so all is under the monitor.
 */
final class Flow {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  /** A capped stream moves in steps of this share of a second's bytes. */
  private static final int STEPS_PER_SECOND = 50;

  final boolean output;
  final Lookout lookout;

  private final Dice dice;
  private @Nullable FaultRule latency;
  private @Nullable FaultRule bandwidth;

  private @Nullable FaultRule stall;
  private @Nullable FaultRule ending;
  private long position;
  private long heldUntil = System.nanoTime();

  /** With latency, the bytes before this position have served or are serving their wait. */
  private long noticedUpTo;

  Flow(Dice dice, boolean output) {
    this.dice = dice;
    this.output = output;
    this.lookout = new Lookout(dice, output);
    this.latency = dice.forConnection(FaultKind.LATENCY, output);
    this.bandwidth = dice.forConnection(FaultKind.BANDWIDTH, output);
    this.stall = dice.forConnection(FaultKind.STALL, output);
    for (FaultKind kind : new FaultKind[] {FaultKind.RESET, FaultKind.EOF, FaultKind.WRITE_ERROR}) {
      FaultRule rule = dice.forConnection(kind, output);
      if (rule != null) {
        add(rule);
      }
    }
  }

  /** Takes a stall or an ending. Of two, the earlier one counts. */
  synchronized void add(FaultRule rule) {
    if (rule.kind == FaultKind.STALL) {
      stall = stall == null || rule.after < stall.after ? rule : stall;
    } else {
      ending = ending == null || rule.after < ending.after ? rule : ending;
    }
  }

  synchronized long position() {
    return position;
  }

  /** How much of a call may go ahead before the next fault is due. */
  synchronized long allowed(long length) {
    long allowed = Math.min(length, Math.min(distanceTo(stall), distanceTo(ending)));
    if (bandwidth != null) {
      allowed = Math.min(allowed, Math.max(1, bandwidth.bytesPerSecond / STEPS_PER_SECOND));
    }
    return noticedUpTo > position ? Math.min(allowed, noticedUpTo - position) : allowed;
  }

  synchronized void advance(long count) {
    if (count <= 0) {
      return;
    }
    if (bandwidth != null) {
      if (position == 0) {
        dice.fire(bandwidth, directionKey() + ":limit=" + bandwidth.bytesPerSecond);
      }
      holdFor(count * NANOS_PER_SECOND / bandwidth.bytesPerSecond);
    }
    position += count;
  }

  /** How much longer nothing may move. */
  synchronized long heldNanos() {
    FaultRule due = stall;
    if (due != null && position >= due.after) {
      stall = null;
      if (dice.fire(due, ":after=" + due.after + directionKey() + Dice.timeKey(due))) {
        holdFor(due.nanos);
      }
    }
    return Math.max(0, heldUntil - System.nanoTime());
  }

  /** Whether bytes that come now would have to serve a wait first. */
  synchronized boolean awaitsArrival() {
    return latency != null && position >= noticedUpTo;
  }

  synchronized void arrived(long count) {
    if (latency != null && position >= noticedUpTo && count > 0) {
      if (position == 0) {
        dice.fire(latency, Dice.timeKey(latency));
      }
      noticedUpTo = position + count;
      holdFor(latency.nanos);
    }
  }

  /**
   * Fires the fault that ends this direction, if it is due.
   *
   * @param callBegins false just after bytes have moved, when there is no write yet to fail
   */
  synchronized @Nullable FaultKind takeEnding(boolean callBegins) {
    FaultRule due = ending;
    if (due == null || position < due.after || (due.kind == FaultKind.WRITE_ERROR && !callBegins)) {
      return null;
    }
    ending = null;
    String keys = ":after=" + due.after + (due.kind == FaultKind.WRITE_ERROR ? "" : directionKey());
    return dice.fire(due, keys) ? due.kind : null;
  }

  synchronized void holdFor(long nanos) {
    long now = System.nanoTime();
    heldUntil = (heldUntil - now > 0 ? heldUntil : now) + nanos;
  }

  /** Lets every waiter go, and holds nothing back from now on. */
  synchronized void release() {
    stall = null;
    latency = null;
    bandwidth = null;
    heldUntil = System.nanoTime();
  }

  /** Drops an ending that has yet to come, too. */
  synchronized void lift() {
    ending = null;
    release();
  }

  private long distanceTo(@Nullable FaultRule rule) {
    return rule == null || rule.after <= position ? Long.MAX_VALUE : rule.after - position;
  }

  private String directionKey() {
    return output ? ":direction=out" : ":direction=in";
  }
}
