package dev.shunt.core.options;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How the names of some requests begin, in whole words and whatever their case. */
public final class RequestPattern {
  private static final Pattern SPACES = Pattern.compile("\\s+");

  /** Comments, as Hibernate puts before its SQL. */
  private static final String PREAMBLE = "(?:\\s*+/\\*.*?\\*/)*+\\s*+";

  /** Null for {@code *}. */
  private final @Nullable Pattern beginning;

  /** A {@code *} stands for any text. */
  public RequestPattern(String typed) {
    String text = typed.strip();
    if (text.isEmpty()) {
      throw new OptionException("expected how a request begins, such as COMMIT or POST /pay, or *");
    }
    String words =
        SPACES
            .matcher(Pattern.quote(text))
            .replaceAll("\\\\E\\\\s+\\\\Q")
            .replace("*", "\\E.*?\\Q");
    boolean endsInAWord = Character.isLetterOrDigit(text.charAt(text.length() - 1));
    beginning =
        text.equals("*")
            ? null
            : Pattern.compile(
                PREAMBLE + words + (endsInAWord ? "(?![\\p{L}\\p{N}_])" : ""),
                Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }

  /** A login, a setting or a ping is no work, and {@code *} alone leaves it out. */
  public boolean matches(String name, boolean isWork) {
    return beginning == null ? isWork : beginning.matcher(name).lookingAt();
  }

  public boolean needsNames() {
    return beginning != null;
  }
}
