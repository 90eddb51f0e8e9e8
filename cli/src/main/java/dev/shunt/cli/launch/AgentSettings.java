package dev.shunt.cli.launch;

import dev.shunt.analysis.Trouble;
import dev.shunt.core.options.HomePath;
import dev.shunt.core.options.Options;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An agent's options, checked, and with paths that mean the same in any working directory. */
public final class AgentSettings {
  private static final Pattern NEXT_KEY = Pattern.compile(",[\\p{L}\\p{N}\\-_. ]+=");

  private final Map<String, String> values;
  private final Map<String, String> variables;
  private final Options options;

  private AgentSettings(Map<String, String> typed, Map<String, String> variables) {
    this.values = new LinkedHashMap<>(typed);
    this.variables = variables;
    this.options = new Options(argument(), new Properties(), variables);
    makeAbsolute("trace", options.traceDir);
    makeAbsolute("log-file", options.logFile);
    String faults = values.getOrDefault("faults", "").strip();
    if (faults.startsWith("@")) {
      makeAbsolute("faults", HomePath.expand(faults.substring(1), variables));
      values.put("faults", "@" + values.get("faults"));
    }
    makeAbsolute("shm-dir", options.shmDir.startsWith("/") ? null : options.shmDir);
  }

  /**
   * Throws for an unknown key or a bad value.
   *
   * @param pairs each {@code KEY=VALUE}, or several joined by commas as after a jar's name
   * @param variables the environment that the agent will see
   */
  public static AgentSettings parse(List<String> pairs, Map<String, String> variables) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String typed : pairs) {
      for (String pair : typed.split("(?=" + NEXT_KEY + "),", -1)) {
        int equals = pair.indexOf('=');
        if (equals < 1) {
          throw new Trouble("--set takes KEY=VALUE, not '" + pair + "'");
        }
        values.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
      }
    }
    return new AgentSettings(values, variables);
  }

  public AgentSettings with(String key, String value) {
    Map<String, String> changed = new LinkedHashMap<>(values);
    changed.put(key, value);
    return new AgentSettings(changed, variables);
  }

  /** What was set, by key, in order. */
  public Map<String, String> values() {
    return new LinkedHashMap<>(values);
  }

  public Options options() {
    return options;
  }

  /** What follows the jar's name and {@code =}. */
  public String argument() {
    return values.entrySet().stream()
        .map(pair -> pair.getKey() + "=" + pair.getValue())
        .collect(Collectors.joining(","));
  }

  /** Null if no trace is asked for. */
  public @Nullable Path traceDir() {
    String folder = values.get("trace");
    return folder == null ? null : Path.of(folder);
  }

  private void makeAbsolute(String key, @Nullable String path) {
    if (path == null) {
      return;
    }
    String absolute = Path.of(path).toAbsolutePath().toString();
    if (NEXT_KEY.matcher(absolute).find()) {
      throw new Trouble("the agent would read a second option inside the path " + absolute);
    }
    values.put(key, absolute);
  }
}
