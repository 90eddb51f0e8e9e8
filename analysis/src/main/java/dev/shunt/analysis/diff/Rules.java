package dev.shunt.analysis.diff;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.core.options.ProcessName;
import java.util.List;
import java.util.Map;

/**
 * What counts as a difference.
 *
 * @param lens for every connection
 * @param byPeer what is added for some: by a port, an endpoint, a process's name, or {@code tls}
 * @param comparesCalls whether the calls' shapes count too
 */
public record Rules(
    Lens lens,
    Map<String, Lens> byPeer,
    boolean comparesCalls,
    boolean requiresRing,
    Pooling pooling,
    Scope scope) {
  /** When requests may move between the connections that join two processes. */
  public enum Pooling {
    AUTO,
    ALWAYS,
    NEVER
  }

  /** Those of {@link #byPeer} that name the connection. */
  List<String> peersOf(TracedConnection connection) {
    return byPeer.keySet().stream().filter(peer -> names(peer, connection)).toList();
  }

  /** A misspelt peer must not pass for one whose bytes differ. */
  void requireMatches(List<Trace> traces) {
    scope.requireMatches(traces);
    for (String peer : byPeer.keySet()) {
      if (traces.stream()
          .flatMap(trace -> trace.connections().stream())
          .noneMatch(connection -> names(peer, connection))) {
        throw new Trouble(
            "no connection has the peer '"
                + peer
                + "'; give a server's port, its address and port, a process's name, or tls");
      }
    }
  }

  private static boolean names(String peer, TracedConnection connection) {
    String server = connection.serverEndpoint();
    return server.equals(peer)
        || server.endsWith(":" + peer)
        || connection
            .ends()
            .anyMatch(
                end ->
                    peer.equalsIgnoreCase("tls")
                        ? end.isOpaque()
                        : ProcessName.matches(peer, end.process().name()));
  }
}
