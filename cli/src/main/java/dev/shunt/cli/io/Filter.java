package dev.shunt.cli.io;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.diff.Scope;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.options.ProcessName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flags that narrow a trace. Each may repeat; a record must pass every flag that is given. */
public final class Filter implements Scope {
  @Option(
      names = "--process",
      paramLabel = "NAME|PID",
      split = ",",
      description = "Only these processes. * and ? are wildcards.")
  private List<String> processes = new ArrayList<>();

  @Option(
      names = "--connection",
      paramLabel = "cN|PORT",
      split = ",",
      description = "Only these connections, by label or by either end's port.")
  private List<String> connections = new ArrayList<>();

  @Option(
      names = "--call",
      paramLabel = "CALL",
      split = ",",
      description = "Only these calls, such as read,write,close.")
  private List<String> calls = new ArrayList<>();

  @Override
  public boolean selects(TracedProcess process) {
    return processes.isEmpty() || processes.stream().anyMatch(typed -> names(typed, process));
  }

  public boolean narrowsConnections() {
    return !connections.isEmpty();
  }

  @Override
  public boolean selects(TracedConnection connection) {
    return connections.isEmpty()
        || connections.stream().anyMatch(typed -> names(typed, connection));
  }

  /** Leaves out labels, which mean something in one trace only. */
  @Override
  public boolean selectsByPort(TracedConnection connection) {
    return connections.isEmpty()
        || connections.stream().anyMatch(typed -> hasPort(connection, typed));
  }

  @Override
  public Set<RecordType> calls() {
    Map<String, RecordType> known = new LinkedHashMap<>();
    for (RecordType type : RecordType.values()) {
      if (isEvent(type)) {
        known.put(type.label, type);
      }
    }
    Set<RecordType> selected = EnumSet.noneOf(RecordType.class);
    for (String typed : calls.isEmpty() ? known.keySet() : calls) {
      RecordType type = known.get(typed.toLowerCase(Locale.ROOT));
      if (type == null) {
        throw new Trouble(
            "unknown call '" + typed + "'; --call takes " + String.join(", ", known.keySet()));
      }
      selected.add(type);
    }
    return selected;
  }

  /** A misspelt name must not pass for a quiet process. Labels are those of the first trace. */
  @Override
  public void requireMatches(List<Trace> traces) {
    List<TracedProcess> all = traces.stream().flatMap(trace -> trace.processes().stream()).toList();
    for (String typed : processes) {
      if (all.stream().noneMatch(process -> names(typed, process))) {
        List<String> names = all.stream().map(TracedProcess::name).distinct().limit(20).toList();
        throw new Trouble(
            "no process matches '" + typed + "'; there are " + String.join(", ", names));
      }
    }
    for (String typed : connections) {
      if (traces.get(0).connections().stream().noneMatch(each -> names(typed, each))
          && traces.stream()
              .flatMap(trace -> trace.connections().stream())
              .noneMatch(each -> hasPort(each, typed))) {
        throw new Trouble(
            "no connection has the label or port '"
                + typed
                + "'; 'shunt show --summary' lists them");
      }
    }
  }

  private static boolean isEvent(RecordType type) {
    return switch (type) {
      case PROCESS,
          THREAD,
          STACK,
          DATA,
          DIGEST,
          SLOW,
          STILL,
          ENDED,
          RESTATED,
          SIGHTING,
          QUEUES,
          SENDER ->
          false;
      default -> true;
    };
  }

  private static boolean names(String typed, TracedProcess process) {
    return ProcessName.matches(typed, process.name())
        || typed.equals(process.label())
        || typed.equals(Long.toString(process.pid()));
  }

  private static boolean names(String typed, TracedConnection connection) {
    return typed.equals(connection.label()) || hasPort(connection, typed);
  }

  private static boolean hasPort(TracedConnection connection, String port) {
    return connection.clientEndpoint().endsWith(":" + port)
        || connection.serverEndpoint().endsWith(":" + port);
  }
}
