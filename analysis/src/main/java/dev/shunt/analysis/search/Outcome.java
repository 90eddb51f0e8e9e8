package dev.shunt.analysis.search;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.explain.Explanation;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How one run went.
 *
 * @param status the exit status, if it exited
 * @param explanation of the moment when it passed or was stopped; else empty
 * @param aftermath of a hard fault
 * @param flaw null unless a hard fault has shown one
 * @param output the last lines of standard output and error, raw
 */
public record Outcome(
    Schedule schedule,
    Ending ending,
    int status,
    Duration time,
    Survey survey,
    Explanation explanation,
    Aftermath aftermath,
    @Nullable Flaw flaw,
    List<String> output) {

  public enum Ending {
    EXITED,
    /** A test in this JVM has thrown. */
    THREW,
    /** It stood still for too long. */
    HUNG,
    /** It passed {@code --timeout}. */
    TIMED_OUT,
    /** It kept talking, far beyond what it says undisturbed. */
    RAN_AWAY,
    /** It was still getting on with its work, which is no failure. */
    TOO_SLOW,
    /** Under a hard fault, it was in a read whose timeout had yet to expire. */
    TIMED_READ;

    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public boolean failed() {
    return switch (ending) {
      case EXITED, THREW -> schedule.hard() ? flaw != null : !passed();
      case HUNG, TIMED_OUT, RAN_AWAY -> true;
      case TOO_SLOW, TIMED_READ -> false;
    };
  }

  /** Whether a hard fault has left a thread in a read that has no timeout. */
  public boolean inUntimedRead() {
    return aftermath.read() == StruckRead.UNTIMED;
  }

  Outcome with(@Nullable Flaw found) {
    return new Outcome(
        schedule, ending, status, time, survey, explanation, aftermath, found, output);
  }

  boolean passed() {
    return ending == Ending.EXITED && status == 0;
  }

  public List<Fault> faults() {
    return survey.faults();
  }

  /** Such as {@code exited with status 1}. */
  public String verb() {
    if (flaw != null && flaw.kind() != Flaw.Kind.HANG) {
      return flaw.kind().verb;
    }
    return switch (ending) {
      case EXITED -> status == 0 ? "passed" : "exited with status " + status;
      case THREW -> "failed";
      case TIMED_READ -> "was stopped in a read that has a timeout";
      case HUNG -> "hung";
      case TIMED_OUT -> "timed out";
      case RAN_AWAY -> "kept talking without end";
      case TOO_SLOW -> "was stopped, slow but still working";
    };
  }

  public String summary() {
    return String.format(Locale.ROOT, "%s (%.1f s", verb(), time.toMillis() / 1e3)
        + (schedule.rules().isEmpty() ? ")" : ", " + Plural.count(survey.fired(), "fault") + ")");
  }
}
