package dev.shunt.core.perturb;

import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * When the bytes of one direction, and its end, have crossed a link with latency. Under its pace's
 * monitor.
 */
final class Delay {
  /** The bytes up to an offset, and when they are due. */
  private record Batch(long upTo, long due) {}

  private final Dice dice;
  private final boolean output;
  private final Deque<Batch> underWay = new ArrayDeque<>();
  private @Nullable FaultRule slowClose;
  private @Nullable FaultRule latency;
  private boolean fired;
  private long ripeUpTo;
  private boolean ended;
  private long endDue;

  private Delay(
      Dice dice, boolean output, @Nullable FaultRule latency, @Nullable FaultRule slowClose) {
    this.dice = dice;
    this.output = output;
    this.latency = latency;
    this.slowClose = slowClose;
  }

  /** Null if no rule delays this direction. */
  static @Nullable Delay of(Dice dice, boolean output) {
    FaultRule latency = dice.forConnection(FaultKind.LATENCY, output);
    FaultRule slowClose = dice.forConnection(FaultKind.SLOW_CLOSE, output);
    return latency == null && slowClose == null
        ? null
        : new Delay(dice, output, latency, slowClose);
  }

  /** The bytes up to this offset set out now. They overtake no others. */
  void send(long upTo) {
    underWay.add(new Batch(upTo, System.nanoTime() + latencyOf(upTo)));
  }

  void sendEnd(long offset) {
    if (!ended) {
      ended = true;
      endDue = System.nanoTime() + latencyOf(offset);
      endDue += slowClose == null ? 0 : slowClose.nanos;
    }
  }

  /** The offset up to which bytes have crossed. */
  long ripeUpTo() {
    while (!underWay.isEmpty() && underWay.element().due - System.nanoTime() <= 0) {
      ripeUpTo = underWay.remove().upTo;
    }
    return ripeUpTo;
  }

  /** Until the next bytes or the end have crossed; 0 if nothing is under way. */
  long nanosToNext() {
    long now = System.nanoTime();
    return !underWay.isEmpty()
        ? Math.max(1, underWay.element().due - now)
        : ended ? Math.max(0, endDue - now) : 0;
  }

  boolean hasEndCrossed() {
    return ended && endDue - System.nanoTime() <= 0;
  }

  /** The usual time that bytes are under way. */
  long nanos() {
    return latency == null ? 0 : latency.nanos;
  }

  private long latencyOf(long offset) {
    if (!fired) {
      fired = true;
      fire();
    }
    return latency == null ? 0 : dice.latency(latency, output, offset);
  }

  /** A slow close too fires with the first byte, since timing decides whether the end is met. */
  private void fire() {
    if (latency != null) {
      String keys =
          (output ? Dice.directionKey(true) : "")
              + Dice.timeKey(latency)
              + Dice.optionalKey("jitter", latency.jitterNanos);
      latency = dice.fire(latency, keys) ? latency : null;
    }
    if (slowClose != null
        && !dice.fire(slowClose, Dice.directionKey(output) + Dice.timeKey(slowClose))) {
      slowClose = null;
    }
  }
}
