package dev.shunt.analysis.secret;

import java.util.List;
import java.util.Set;

/** The name of a header or a field, of which only the letters and digits count, in lower case. */
final class Name {
  static final int MAX_LENGTH = 64;

  private static final List<String> PARTS =
      List.of(
          "password",
          "passwd",
          "passphrase",
          "secret",
          "credential",
          "apikey",
          "accesskey",
          "privatekey");
  private static final List<String> ENDINGS =
      List.of(
          "authorization",
          "authentication",
          "auth",
          "cookie",
          "token",
          "pwd",
          "passcode",
          "signature",
          "sessionid",
          "subscriptionkey",
          "assertion");
  private static final Set<String> WHOLE = Set.of("pass", "jwt", "sig");

  private final StringBuilder text = new StringBuilder();

  void add(int next) {
    if (Scan.isLetterOrDigit(next)) {
      if (text.length() == 2 * MAX_LENGTH) {
        text.delete(0, MAX_LENGTH);
      }
      text.append((char) Character.toLowerCase(next));
    }
  }

  void clear() {
    text.setLength(0);
  }

  boolean is(String word) {
    return word.contentEquals(text);
  }

  boolean isSecret() {
    if (text.length() < 3) {
      return false;
    }
    String name = text.toString();
    for (String part : PARTS) {
      if (name.contains(part)) {
        return true;
      }
    }
    for (String ending : ENDINGS) {
      if (name.endsWith(ending)) {
        return true;
      }
    }
    return WHOLE.contains(name) || (name.startsWith("x") && name.endsWith("key"));
  }
}
