package dev.shunt.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** One way to run a workload. A variant owns the command up to the class path. */
enum Variant {
  TCP,
  ADAPTER,
  /** The dummy agent, recording a trace. */
  TRACE,
  /** Flight Recorder, with its socket events and no threshold. */
  JFR,
  STRACE;

  static final List<Variant> DEFAULTS = List.of(TCP, ADAPTER);

  private static final String SOCKET_EVENTS =
      """
      <configuration version="2.0">
        <event name="jdk.SocketRead">%1$s</event>
        <event name="jdk.SocketWrite">%1$s</event>
      </configuration>
      """
          .formatted(
              "<setting name=\"enabled\">true</setting><setting name=\"stackTrace\">true</setting><setting name=\"threshold\">0 ms</setting>");

  /** What a variant records goes into {@code directory}. */
  List<String> command(Setup setup, Workload workload, Path directory) throws IOException {
    String java = setup.java().toString();
    return switch (this) {
      case TCP -> List.of(java);
      case ADAPTER -> List.of(java, agent(setup, workload, setup.adapterJar(), "log", "info"));
      case TRACE ->
          List.of(
              java,
              agent(
                  setup,
                  workload,
                  setup.scratch().extract("dev/shunt/bench/dummy.jar"),
                  "trace",
                  directory.toString()));
      case JFR -> {
        Path settings = Files.writeString(directory.resolve("sockets.jfc"), SOCKET_EVENTS);
        yield List.of(
            java, "-XX:StartFlightRecording=settings=" + settings + ",filename=" + directory);
      }
      case STRACE -> List.of("strace", "-ff", "-o", directory.resolve("strace").toString(), java);
    };
  }

  private static String agent(Setup setup, Workload workload, Path jar, String key, String value) {
    Map<String, String> options = new LinkedHashMap<>(Map.of(key, value));
    options.putAll(workload.agentOptions());
    options.putAll(setup.agentOptions());
    return options.entrySet().stream()
        .map(option -> option.getKey() + "=" + option.getValue())
        .collect(Collectors.joining(",", "-javaagent:" + jar + "=", ""));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
