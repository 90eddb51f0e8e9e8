package dev.shunt.core.perturb;

import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import org.jspecify.annotations.Nullable;

/**
 * Moves one direction in steps, each after its turn on a link of limited bandwidth. Under its
 * pace's monitor.
 */
final class Throttle {
  private static final double NANOS_PER_SECOND = 1e9;

  /** A step is this share of a second's bytes. */
  private static final int STEPS_PER_SECOND = 50;

  /** Gives out turns in the order in which they are asked for. Any thread may call. */
  static final class Link {
    /** Waiters look up only now and then, and that must not cost the link its time. */
    private static final long SLACK_NANOS = 3 * FaultyConnection.HOLD_STEP_NANOS;

    private long busyUntil = System.nanoTime();

    /** Returns when a turn of this length is over. */
    synchronized long reserve(long nanos) {
      long earliest = System.nanoTime() - SLACK_NANOS;
      busyUntil = (busyUntil - earliest > 0 ? busyUntil : earliest) + nanos;
      return busyUntil;
    }
  }

  private final Dice dice;
  private final boolean output;
  private final FaultRule rule;
  private final Link link;
  private boolean spared;
  private long paidUpTo;
  private long due;

  private Throttle(Dice dice, boolean output, FaultRule rule) {
    this.dice = dice;
    this.output = output;
    this.rule = rule;
    this.link = rule.shared ? dice.plan.linkOf(rule, output) : new Link();
  }

  /** Null if no rule limits this direction. */
  static @Nullable Throttle of(Dice dice, boolean output) {
    FaultRule rule = dice.forConnection(FaultKind.BANDWIDTH, output);
    return rule == null ? null : new Throttle(dice, output, rule);
  }

  /** How much longer the next step of the bytes between these offsets must wait. */
  long heldNanos(long position, long upTo) {
    if (paidUpTo == 0) {
      spared = !dice.fire(rule, Dice.directionKey(output) + ":limit=" + rule.bytesPerSecond);
    }
    if (position >= paidUpTo) {
      paidUpTo = spared ? upTo : Math.min(upTo, position + bytesIn(0));
      due =
          spared
              ? System.nanoTime()
              : link.reserve(
                  (long) ((paidUpTo - position) * NANOS_PER_SECOND / rule.bytesPerSecond));
    }
    return Math.max(0, due - System.nanoTime());
  }

  /** Where the present step ends. */
  long paidUpTo() {
    return paidUpTo;
  }

  /** One step, and what moves in this time. */
  long bytesIn(long nanos) {
    return Math.max(1, rule.bytesPerSecond / STEPS_PER_SECOND)
        + (long) (nanos / NANOS_PER_SECOND * rule.bytesPerSecond);
  }
}
