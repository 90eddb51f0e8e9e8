package dev.shunt.core.options;

import java.util.Map;

/** Reads a leading {@code ~} as a shell would. A shell leaves it alone inside another word. */
public final class HomePath {
  private HomePath() {}

  public static String expand(String path, Map<String, String> variables) {
    if (!path.startsWith("~")) {
      return path;
    }
    if (!path.equals("~") && !path.startsWith("~/")) {
      throw new OptionException(
          "cannot tell whose home '" + path + "' means: give the whole path, or ./" + path);
    }
    String home = variables.getOrDefault("HOME", "");
    if (home.isEmpty()) {
      throw new OptionException("cannot expand '" + path + "', as HOME is not set");
    }
    return home + path.substring(1);
  }
}
