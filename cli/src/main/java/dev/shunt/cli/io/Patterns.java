package dev.shunt.cli.io;

import dev.shunt.analysis.Trouble;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Regular expressions that the user has typed. */
public final class Patterns {
  private Patterns() {}

  public static Pattern compile(String flag, String typed) {
    try {
      return Pattern.compile(typed);
    } catch (PatternSyntaxException bad) {
      throw new Trouble("bad " + flag + " '" + typed + "': " + bad.getDescription());
    }
  }
}
