package dev.shunt.core.perturb;

import dev.shunt.core.options.FaultRule;
import dev.shunt.core.request.LiveRequest;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Makes one connection's aimed rules strike, once their call, request or answer has come. */
final class Aims {
  /** An ending that must not come before the server has done its work. */
  private record Awaited(LiveRequest request, FaultRule rule) {}

  private final Dice dice;
  private final Flow in;
  private final Flow out;
  private final Queue<Awaited> awaited = new ConcurrentLinkedQueue<>();

  /** A request can take several writes, and meets a fault at the first that tells its name. */
  private volatile @Nullable LiveRequest lastStruck;

  Aims(Dice dice, Flow in, Flow out) {
    this.dice = dice;
    this.in = in;
    this.out = out;
  }

  /** The rules strike from the stream's present position on. */
  void meet(Flow flow, List<FaultRule> aimed) {
    for (FaultRule rule : aimed) {
      if (dice.takeAimed(rule)) {
        place(flow, rule);
      }
    }
  }

  /** Comes before the write that these requests belong to. */
  void meet(List<LiveRequest> requests) {
    for (LiveRequest request : requests) {
      for (FaultRule rule : dice.forRequest(request)) {
        if (!dice.plan.isUsedUp(rule)) {
          strike(request, rule);
        }
      }
    }
  }

  /**
   * Comes after input was read. Returns whether it holds an answer that an ending has waited for.
   */
  boolean meetAnswers() {
    boolean met = false;
    for (Iterator<Awaited> each = awaited.iterator(); each.hasNext(); ) {
      Awaited next = each.next();
      if (next.request.isAnswered) {
        each.remove();
        place(in, next.rule);
        met = true;
      }
    }
    return met;
  }

  void lift() {
    awaited.clear();
  }

  private void strike(LiveRequest request, FaultRule rule) {
    if (rule.appliesToDirection(true)) {
      if (request != lastStruck) {
        lastStruck = request;
        place(out, rule);
      }
    } else if (request.isWhole && rule.kind.ends() && rule.after == 0) {
      awaited.add(new Awaited(request, rule));
    } else if (request.isWhole) {
      place(in, rule);
    }
  }

  private void place(Flow flow, FaultRule rule) {
    FaultRule placed = rule.meeting(flow.output, flow.position());
    if (rule.kind.legal) {
      dice.add(placed);
    } else {
      flow.add(placed);
    }
  }
}
