package dev.shunt.analysis.search;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/**
 * The faults that one run is given.
 *
 * @param hard whether they break a connection, so that a program may rightly give up
 */
public record Schedule(String title, List<String> rules, long seed, boolean hard) {
  static final Schedule UNDISTURBED = new Schedule("undisturbed", List.of(), 0, false);

  private static final int MAX_INLINE_RULES = 20;

  Schedule with(List<String> otherRules) {
    return new Schedule(title, otherRules, seed, hard);
  }

  /** A value of {@code faults} for the user to paste. Many rules go into a file, which stays. */
  public String toPaste() throws IOException {
    return rules.size() <= MAX_INLINE_RULES
        ? String.join("+", rules)
        : "@" + Files.write(Files.createTempFile("shunt-faults-", ".txt"), rules).toAbsolutePath();
  }
}
