package dev.shunt.analysis.search;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a program has done wrong under a hard fault.
 *
 * @param site the place to look at, unless that is where the fault struck
 */
public record Flaw(Kind kind, Fault.@Nullable Site site) {
  public enum Kind {
    HANG("hung", "a thread waits, and no timeout has ended that"),
    SWALLOWED_TIMEOUT(
        "swallowed its timeouts", "a thread waits, while another reads again after each timeout"),
    WRONG_ANSWER(
        "took a wrong answer", "a request gets the answer to an earlier one, which had timed out"),
    LEAK(
        "leaked a socket",
        "a socket is opened that the program gives up after the fault, and never closes");

    final String verb;

    /** What happens at the flaw's site. */
    final String meaning;

    Kind(String verb, String meaning) {
      this.verb = verb;
      this.meaning = meaning;
    }

    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** Whether a plain run under the fault shows it, without the search's judgement. */
  public boolean showsByItself() {
    return kind == Kind.HANG || kind == Kind.SWALLOWED_TIMEOUT;
  }
}
