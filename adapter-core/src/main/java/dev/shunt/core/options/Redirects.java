package dev.shunt.core.options;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Reads {@code 5432:/run/postgresql/.s.PGSQL.5432+6379:/run/redis/redis.sock}. */
final class Redirects {
  /** Linux has room for 108, with the closing zero, and the JDK for one less. */
  private static final int MAX_PATH_BYTES = 106;

  private static final String EXPECTED =
      "expected PORT:PATH, such as 5432:/run/postgresql/.s.PGSQL.5432";

  private Redirects() {}

  /** Each Unix socket's path, by its port. */
  static Map<Integer, String> parse(Setting setting, Map<String, String> variables) {
    Map<Integer, String> paths = new HashMap<>();
    String text = setting.text();
    if (text.equalsIgnoreCase("off")) {
      return paths;
    }
    for (int start = 0; start < text.length(); ) {
      int end = endOfRule(text, start);
      String rule = text.substring(start, end);
      int colon = rule.indexOf(':');
      int port = colon < 0 ? -1 : PortSet.port(rule.substring(0, colon));
      String path = HomePath.expand(rule.substring(colon + 1).strip(), variables);
      if (port < 1 || port > PortSet.MAX_PORT || path.isEmpty()) {
        throw setting.invalid(EXPECTED);
      }
      if (!path.startsWith("/") && !path.startsWith("./") && !path.startsWith("../")) {
        throw setting.invalid("'" + path + "' must be a file's path, and begin with /, ./ or ~/");
      }
      if (path.getBytes(StandardCharsets.UTF_8).length > MAX_PATH_BYTES) {
        throw setting.invalid("a Unix socket's path can have at most " + MAX_PATH_BYTES + " bytes");
      }
      String earlier = paths.put(port, path);
      if (earlier != null && !earlier.equals(path)) {
        throw setting.invalid("port " + port + " has two rules");
      }
      start = end + 1;
    }
    return paths;
  }

  /** A separator counts only before another port or at the end, so that a path may hold one. */
  private static int endOfRule(String text, int start) {
    for (int at = start; at < text.length(); at++) {
      if ("+,; \n".indexOf(text.charAt(at)) >= 0 && at > text.indexOf(':', start) + 1) {
        String rest = text.substring(at + 1);
        int colon = rest.indexOf(':');
        if (rest.isEmpty()
            || (colon > 0
                && Character.isDigit(rest.strip().charAt(0))
                && PortSet.port(rest.substring(0, colon)) >= 0)) {
          return at;
        }
      }
    }
    return text.length();
  }
}
