package dev.shunt.cli.launch;

import dev.shunt.core.options.Option;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The variables that put libshunt.so under every program that a command starts. */
final class Preload {
  private static final String VARIABLE = "LD_PRELOAD";

  /** The options that the library has. */
  private static final Set<String> KEYS =
      Set.of(
          "enabled",
          "processes",
          "name",
          "ports",
          "skip-ports",
          "log",
          "log-file",
          "pair",
          "spin",
          "backoff",
          "contact",
          "ring",
          "memory",
          "shm-dir",
          "group");

  private Preload() {}

  static Map<String, String> variables(AgentSettings settings) throws IOException {
    Map<String, String> variables = new HashMap<>();
    // It goes last, so that it sees the calls as the kernel would. It replaces any other copy.
    String others =
        System.getenv().getOrDefault(VARIABLE, "").replaceAll("[^ :]*libshunt[^ :/]*\\.so", "");
    variables.put(VARIABLE, (others + " " + AgentJar.LIBRARY.installedOrUnpacked()).strip());
    settings
        .values()
        .forEach(
            (key, value) -> {
              if (KEYS.contains(key)) {
                variables.put(Option.variableOf(key), value);
              }
            });
    return variables;
  }
}
