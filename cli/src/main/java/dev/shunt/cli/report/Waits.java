package dev.shunt.cli.report;

import dev.shunt.analysis.Payload;
import dev.shunt.analysis.exchange.Exchange;
import dev.shunt.analysis.exchange.Exchanges;
import dev.shunt.analysis.exchange.Peer;
import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.cli.io.Escape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The chart of how long answers took: for each peer, the slowest exchange of each slice of the run.
 */
record Waits(List<Series> peers, int peerCount) {
  private static final int MAX_PEERS = 6;
  private static final int SLICES = 120;

  record Series(String label, long count, long total, long median, long p99, List<Point> points) {}

  record Point(long time, long duration, int connection, String payload, String line) {
    static Point of(Exchange exchange) {
      return new Point(
          exchange.askedTime(),
          exchange.nanos(),
          exchange.connection().number(),
          Payload.escaped(exchange.head()),
          Escape.text(exchange.line().orElse("")));
    }
  }

  static Waits of(Trace trace, Progress progress) throws IOException {
    long sliceNanos = Math.max(0, trace.lastTime()) / SLICES + 1;
    Map<Peer, Map<Long, Exchange>> slowest = new HashMap<>();
    Exchanges exchanges = new Exchanges(any -> true);
    try (Events events = trace.events(progress)) {
      while (events.next()) {
        TracedSocket socket = events.socket();
        Exchange answered = socket == null ? null : exchanges.accept(socket, events.record());
        if (answered != null) {
          slowest
              .computeIfAbsent(exchanges.on(answered.socket()).peer(), peer -> new TreeMap<>())
              .merge(
                  answered.askedTime() / sliceNanos,
                  answered,
                  (one, other) -> other.nanos() > one.nanos() ? other : one);
        }
      }
    }
    List<Series> series = new ArrayList<>();
    for (Peer peer : exchanges.peers().stream().limit(MAX_PEERS).toList()) {
      List<Point> points =
          slowest.getOrDefault(peer, Map.of()).values().stream().map(Point::of).toList();
      series.add(
          new Series(
              Escape.text(peer.label()),
              peer.count(),
              peer.totalNanos(),
              peer.nanosAt(50),
              peer.nanosAt(99),
              points));
    }
    return new Waits(series, exchanges.peers().size());
  }

  /** The moments to which a click leads. */
  List<Excerpt.Focus> marks() {
    return peers.stream()
        .flatMap(series -> series.points.stream())
        .map(point -> new Excerpt.Focus(point.connection, point.time))
        .toList();
  }
}
