package dev.shunt.cli.shake;

import dev.shunt.cli.explain.Explanation;
import dev.shunt.cli.io.Plural;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * How one run went.
 *
 * @param status the exit status, if it exited
 * @param explanation of the moment when it was stopped; empty if it exited
 * @param output the last lines of standard output and error, raw
 */
record Outcome(
    Schedule schedule,
    Ending ending,
    int status,
    Duration time,
    Survey survey,
    Explanation explanation,
    List<String> output) {

  enum Ending {
    EXITED,
    /** It stood still for too long. */
    HUNG,
    /** It passed {@code --timeout}. */
    TIMED_OUT,
    /** It kept talking, far beyond what it says undisturbed. */
    RAN_AWAY,
    /** It was still getting on with its work, which is no failure. */
    TOO_SLOW;

    String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  boolean failed() {
    return ending == Ending.EXITED ? status != 0 : ending != Ending.TOO_SLOW;
  }

  boolean passed() {
    return ending == Ending.EXITED && status == 0;
  }

  List<Fault> faults() {
    return survey.faults();
  }

  /** Such as {@code exited with status 1}. */
  String verb() {
    return switch (ending) {
      case EXITED -> status == 0 ? "passed" : "exited with status " + status;
      case HUNG -> "hung";
      case TIMED_OUT -> "timed out";
      case RAN_AWAY -> "kept talking without end";
      case TOO_SLOW -> "was stopped, slow but still working";
    };
  }

  String summary() {
    return String.format(Locale.ROOT, "%s (%.1f s", verb(), time.toMillis() / 1e3)
        + (schedule.rules().isEmpty() ? ")" : ", " + Plural.count(survey.fired(), "fault") + ")");
  }
}
