package dev.shunt.cli.report;

import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.cli.io.Escape;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    long[] bytesByNumber = new long[trace.connections().size() + 1];
    for (TracedConnection connection : trace.connections()) {
      for (Flow flow : List.of(up(connection, parties), down(connection, parties))) {
        matrix.merge(List.of(flow.from, flow.to), flow, Flow::plus);
        bytesByNumber[connection.number()] += flow.bytes;
      }
    }
    List<Connection> listed =
        trace.connections().stream()
            .sorted(Comparator.comparingLong(each -> -bytesByNumber[each.number()]))
            .limit(MAX_LISTED)
            .sorted(Comparator.comparingInt(TracedConnection::number))
            .map(
                each ->
                    new Connection(
                        each.number(),
                        Escape.text(each.clientEndpoint() + " → " + each.serverEndpoint()),
                        Escape.text(each.ends().findFirst().orElseThrow().pairing()),
                        up(each, parties),
                        down(each, parties)))
            .toList();
    return new Traffic(List.copyOf(matrix.values()), listed, trace.connections().size());
  }

  private static Flow up(TracedConnection connection, Parties parties) {
    return flow(
        parties.client(connection),
        parties.server(connection),
        connection.client(),
        connection.server());
  }

  private static Flow down(TracedConnection connection, Parties parties) {
    return flow(
        parties.server(connection),
        parties.client(connection),
        connection.server(),
        connection.client());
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
