package dev.shunt.analysis.search;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a run under a hard fault has shown a flaw. An exception or an exit status is
 * none.
 */
final class HardJudge {
  private final Survey usual;
  private final Shrinker.Trial control;

  HardJudge(Survey usual, Shrinker.Trial control) {
    this.usual = usual;
    this.control = control;
  }

  @Nullable Flaw flawOf(Outcome outcome) throws IOException, InterruptedException {
    Aftermath aftermath = outcome.aftermath();
    if (outcome.failed()) {
      return new Flaw(
          aftermath.loops() ? Flaw.Kind.SWALLOWED_TIMEOUT : Flaw.Kind.HANG, aftermath.waiter());
    }
    if (outcome.ending() != Outcome.Ending.EXITED && outcome.ending() != Outcome.Ending.THREW) {
      return null;
    }
    Aftermath.Lag lag = aftermath.lag();
    if (lag != null
        && (lag.lasts() || (!outcome.passed() && passesWithoutTheAnswer(outcome.schedule())))) {
      return new Flaw(Flaw.Kind.WRONG_ANSWER, lag.reader());
    }
    // A program that dies of the fault need close nothing, nor one that never does.
    Aftermath.LeftOpen left = aftermath.leftOpen();
    return left != null && (left.replaced() || (outcome.passed() && isUsuallyClosed(outcome)))
        ? new Flaw(Flaw.Kind.LEAK, left.opener())
        : null;
  }

  /** Then the program copes with the timeout, and it is the answer that has broken it. */
  private boolean passesWithoutTheAnswer(Schedule late) throws IOException, InterruptedException {
    return control
        .run(
            late.with(
                late.rules().stream().map(rule -> rule.replaceFirst("^late", "stall")).toList()))
        .passed();
  }

  private boolean isUsuallyClosed(Outcome outcome) {
    Fault last = outcome.faults().get(outcome.faults().size() - 1);
    return usual.ends().stream()
        .anyMatch(
            end ->
                end.dialogue().label.equals(last.key("connection"))
                    && end.glob().equals(Survey.glob(last.site().process()))
                    && end.socket().closedTime() != Long.MAX_VALUE);
  }
}
