package dev.shunt.bench;

import dev.shunt.bench.work.EmptyAgent;
import dev.shunt.bench.work.Rendezvous;
import dev.shunt.bench.work.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** One way to run a workload. A variant owns the command up to the class path. */
enum Variant {
  TCP,
  ADAPTER,
  /** The adapter in a JVM that talks, and libshunt.so under every other program. */
  LIBRARY,
  /** TCP under an agent that does nothing. */
  EMPTY_AGENT,
  /** The dummy agent, recording a trace. */
  TRACE,
  /** Flight Recorder, with its socket events and no threshold. */
  JFR,
  STRACE,
  AERON,
  UDS,
  BUSY_TCP,
  FLAG,
  /** The shared-memory transport of a program that has one. */
  OWN_SHM;

  static final List<Variant> DEFAULTS = List.of(TCP, ADAPTER);
  static final List<Variant> CHARTED = List.of(TCP, ADAPTER, AERON, UDS, BUSY_TCP, FLAG);

  private static final String SOCKET_EVENTS =
      """
      <configuration version="2.0">
        <event name="jdk.SocketRead">%1$s</event>
        <event name="jdk.SocketWrite">%1$s</event>
      </configuration>
      """
          .formatted(
              "<setting name=\"enabled\">true</setting><setting name=\"stackTrace\">true</setting><setting name=\"threshold\">0 ms</setting>");

  String title() {
    return switch (this) {
      case TCP -> "TCP";
      case ADAPTER -> "TCP with the adapter";
      case AERON -> "Aeron IPC";
      case UDS -> "Unix domain socket";
      case BUSY_TCP -> "Busy-polled TCP";
      case FLAG -> "Flag in shared memory";
      case OWN_SHM -> "Its own shared memory";
      case LIBRARY, EMPTY_AGENT, TRACE, JFR, STRACE -> "TCP with " + this;
    };
  }

  Transport transport() {
    return switch (this) {
      case OWN_SHM -> Transport.OWN_SHM;
      case TCP, ADAPTER, LIBRARY, EMPTY_AGENT, TRACE, JFR, STRACE -> Transport.TCP;
      case AERON -> Transport.AERON;
      case UDS -> Transport.UDS;
      case BUSY_TCP -> Transport.BUSY_TCP;
      case FLAG -> Transport.FLAG;
    };
  }

  /** What a variant records goes into {@code directory}. */
  List<String> command(Setup setup, Workload workload, Path directory) throws IOException {
    String java = String.valueOf(this == AERON ? setup.aeronJava() : setup.java());
    return switch (this) {
      case TCP, UDS, BUSY_TCP, FLAG, OWN_SHM -> List.of(java);
      case LIBRARY -> List.of(java, agent(setup, workload, setup.adapterJar(), Map.of()));
      case AERON ->
          List.of(
              java,
              "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
              "-Dagrona.disable.bounds.checks=true");

      case ADAPTER ->
          List.of(
              java,
              agent(setup, workload, setup.adapterJar(), adapterOptions(workload, directory)));
      case EMPTY_AGENT ->
          List.of(java, "-javaagent:" + setup.scratch().packAgent(EmptyAgent.class));
      case TRACE ->
          List.of(
              java,
              agent(
                  setup,
                  workload,
                  setup.scratch().extract("dev/shunt/bench/dummy.jar"),
                  Map.of("trace", directory.toString())));
      case JFR -> {
        Path settings = Files.writeString(directory.resolve("sockets.jfc"), SOCKET_EVENTS);
        yield List.of(
            java, "-XX:StartFlightRecording=settings=" + settings + ",filename=" + directory);
      }
      case STRACE -> List.of("strace", "-ff", "-o", directory.resolve("strace").toString(), java);
    };
  }

  /** What goes before the command of each of its JVMs, for the programs that they start. */
  List<String> launcher(Setup setup, Workload workload) throws IOException {
    if (this != LIBRARY) {
      return List.of();
    }
    List<String> words =
        new ArrayList<>(
            List.of("env", "LD_PRELOAD=" + setup.scratch().extract("dev/shunt/bench/libshunt.so")));
    if (workload.refusesRoot() && System.getProperty("user.name").equals("root")) {
      words.add("SHUNT_GROUP=nogroup");
    }
    setup
        .agentOptions()
        .forEach(
            (key, value) ->
                words.add("SHUNT_" + key.toUpperCase(Locale.ROOT).replace('-', '_') + "=" + value));
    return words;
  }

  /** A whole job runs on default options, and any other has its traffic logged. */
  private static Map<String, String> adapterOptions(Workload workload, Path directory)
      throws IOException {
    Map<String, String> options =
        new LinkedHashMap<>(workload.isWholeJob() ? Map.of() : Map.of("log", "info"));
    Rendezvous.redirectRule(directory).ifPresent(rule -> options.put("redirect", rule));
    return options;
  }

  private static String agent(Setup setup, Workload workload, Path jar, Map<String, String> own) {
    Map<String, String> options = new LinkedHashMap<>(own);
    options.putAll(workload.agentOptions());
    options.putAll(setup.agentOptions());
    return options.entrySet().stream()
        .map(option -> option.getKey() + "=" + option.getValue())
        .collect(Collectors.joining(",", "-javaagent:" + jar + "=", ""));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
