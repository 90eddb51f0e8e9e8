package dev.shunt.cli.report;

import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.cli.io.Escape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Who takes part in a run: its processes, and then the peers that were not traced. */
final class Parties {
  private static final int MAX_UNTRACED = 16;

  /** Puts rank 2 before rank 10. */
  private static final Comparator<TracedProcess> BY_NAME =
      Comparator.comparing((TracedProcess process) -> process.name().replaceAll("\\d", ""))
          .thenComparingInt(process -> process.name().length())
          .thenComparing(TracedProcess::name);

  /** An idle process never used a socket, as with a launcher. */
  record Party(String name, String detail, boolean traced, boolean idle) {}

  private final List<Party> all = new ArrayList<>();
  private final Map<TracedProcess, Integer> traced = new HashMap<>();
  private final Map<String, Integer> untraced = new HashMap<>();

  Parties(Trace trace) {
    for (TracedProcess process : trace.processes().stream().sorted(BY_NAME).toList()) {
      traced.put(process, all.size());
      String ending = process.ending().name().toLowerCase(Locale.ROOT).replace('_', ' ');
      String detail = "pid " + process.pid() + ", " + process.property("agent") + ", " + ending;
      all.add(
          new Party(
              Escape.text(process.label()),
              Escape.text(detail),
              true,
              process.sockets().isEmpty()));
    }
  }

  /** Grows as untraced peers are asked for. */
  List<Party> all() {
    return all;
  }

  int of(TracedProcess process) {
    return Objects.requireNonNull(traced.get(process));
  }

  int client(TracedConnection connection) {
    TracedSocket client = connection.client();
    return client != null ? of(client.process()) : untraced("untraced clients");
  }

  int server(TracedConnection connection) {
    TracedSocket server = connection.server();
    return server != null ? of(server.process()) : untraced(connection.serverEndpoint());
  }

  int peerOf(TracedSocket socket, TracedConnection connection) {
    return connection.client() == socket ? server(connection) : client(connection);
  }

  private int untraced(String name) {
    boolean fits = untraced.size() < MAX_UNTRACED || untraced.containsKey(name);
    return untraced.computeIfAbsent(
        fits ? name : "other peers",
        shown -> {
          all.add(new Party(Escape.text(shown), "not traced", false, false));
          return all.size() - 1;
        });
  }
}
