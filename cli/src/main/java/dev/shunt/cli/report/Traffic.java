package dev.shunt.cli.report;

import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.cli.io.Escape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Who sent how much to whom.
 *
 * @param matrix one entry for each sender and receiver, over all connections
 * @param connections the busiest
 */
record Traffic(List<Flow> matrix, List<Connection> connections, int connectionCount) {
  static final int MAX_LISTED = 500;

  record Flow(int from, int to, long bytes, long ringBytes) {
    Flow plus(Flow other) {
      return new Flow(from, to, bytes + other.bytes, ringBytes + other.ringBytes);
    }
  }

  record Connection(int number, String endpoints, String pairing, Flow up, Flow down) {}

  static Traffic of(Trace trace, Parties parties) {
    Map<List<Integer>, Flow> matrix = new LinkedHashMap<>();
    List<Connection> all = new ArrayList<>();
    for (TracedConnection connection : trace.connections()) {
      int client = parties.client(connection);
      int server = parties.server(connection);
      Flow up = flow(client, server, connection.client(), connection.server());
      Flow down = flow(server, client, connection.server(), connection.client());
      matrix.merge(List.of(client, server), up, Flow::plus);
      matrix.merge(List.of(server, client), down, Flow::plus);
      TracedSocket either =
          connection.client() != null
              ? connection.client()
              : Objects.requireNonNull(connection.server());
      String endpoints = connection.clientEndpoint() + " → " + connection.serverEndpoint();
      all.add(
          new Connection(
              connection.number(),
              Escape.text(endpoints),
              Escape.text(either.pairing()),
              up,
              down));
    }
    List<Connection> listed =
        all.stream()
            .sorted(Comparator.comparingLong(each -> -(each.up().bytes() + each.down().bytes())))
            .limit(MAX_LISTED)
            .sorted(Comparator.comparingInt(Connection::number))
            .toList();
    return new Traffic(List.copyOf(matrix.values()), listed, all.size());
  }

  /** The receiver knows better when a write never returned, or the sender was not traced. */
  private static Flow flow(
      int from, int to, @Nullable TracedSocket sender, @Nullable TracedSocket receiver) {
    Flow written = flow(from, to, sender == null ? null : sender.sent());
    Flow read = flow(from, to, receiver == null ? null : receiver.received());
    return read.bytes() > written.bytes() ? read : written;
  }

  private static Flow flow(int from, int to, TracedSocket.@Nullable Totals totals) {
    return totals == null
        ? new Flow(from, to, 0, 0)
        : new Flow(from, to, totals.bytes(), totals.ringBytes());
  }
}
