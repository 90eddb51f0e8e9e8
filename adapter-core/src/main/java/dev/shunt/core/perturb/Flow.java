package dev.shunt.core.perturb;

import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import org.jspecify.annotations.Nullable;

/**
 * One direction's position as the application sees it, and the fault that is to end it. Another
 * thread may arm or lift a plan, so all is under the monitor.
 */
final class Flow {
  final boolean output;
  final Lookout lookout;
  final Pace pace;
  private final Dice dice;
  private @Nullable FaultRule ending;
  private long position;

  Flow(Dice dice, boolean output) {
    this.dice = dice;
    this.output = output;
    this.lookout = new Lookout(dice, output);
    this.pace = new Pace(dice, output);
    for (FaultKind kind : new FaultKind[] {FaultKind.RESET, FaultKind.EOF, FaultKind.WRITE_ERROR}) {
      FaultRule rule = dice.forConnection(kind, output);
      if (rule != null) {
        add(rule);
      }
    }
  }

  /** Takes a stall or an ending. Of two, the earlier one counts. */
  synchronized void add(FaultRule rule) {
    if (rule.kind.holds()) {
      pace.addStall(rule);
    } else {
      ending = ending == null || rule.after < ending.after ? rule : ending;
    }
  }

  synchronized long position() {
    return position;
  }

  /** How much of a call may go ahead before the ending is due. */
  synchronized long allowed(long length) {
    return ending == null || ending.after <= position
        ? length
        : Math.min(length, ending.after - position);
  }

  synchronized void advance(long count) {
    position += Math.max(0, count);
  }

  /**
   * Fires the fault that ends this direction, if it is due.
   *
   * @param callBegins false just after bytes have moved, when there is no write yet to fail
   */
  synchronized @Nullable FaultRule takeEnding(boolean callBegins) {
    FaultRule due = ending;
    if (due == null || position < due.after || (due.kind == FaultKind.WRITE_ERROR && !callBegins)) {
      return null;
    }
    ending = null;
    String keys =
        ":after="
            + due.after
            + (due.kind == FaultKind.WRITE_ERROR ? "" : Dice.directionKey(output));
    return dice.fire(due, due.typedKind.ends() && due.hasTime ? keys + Dice.timeKey(due) : keys)
        ? due
        : null;
  }

  /** Lets every waiter go, and drops an ending that has yet to come. */
  synchronized void lift() {
    ending = null;
    pace.release();
  }
}
