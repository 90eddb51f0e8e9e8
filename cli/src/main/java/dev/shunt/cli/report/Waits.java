package dev.shunt.cli.report;

import dev.shunt.analysis.Payload;
import dev.shunt.analysis.exchange.Durations;
import dev.shunt.analysis.exchange.Exchange;
import dev.shunt.analysis.exchange.Peer;
import dev.shunt.analysis.exchange.Timed;
import dev.shunt.analysis.exchange.Timing;
import dev.shunt.analysis.exchange.Timings;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.cli.io.Escape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * The chart of how long answers took: for each peer, the slowest exchange of each slice of the run.
 */
record Waits(List<Series> peers, int peerCount) {
  private static final int MAX_PEERS = 6;
  private static final int SLICES = 120;

  record Series(
      String label,
      long count,
      long unfinished,
      long total,
      long median,
      long p99,
      List<Point> points) {}

  record Point(
      long time, long duration, boolean finished, int connection, String payload, String line) {
    static Point of(Timed timed) {
      Exchange exchange = timed.exchange();
      return new Point(
          exchange.askedTime(),
          timed.nanos(),
          timed.finished(),
          exchange.connection().number(),
          Payload.escaped(exchange.head()),
          Escape.text(exchange.line().orElse("")));
    }
  }

  static Waits of(Trace trace, Progress progress) throws IOException {
    long sliceNanos = Math.max(0, trace.lastTime()) / SLICES + 1;
    Map<Peer, Map<Long, Timed>> slowest = new HashMap<>();
    BiConsumer<Peer, Timed> keepSlowest =
        (peer, timed) ->
            slowest
                .computeIfAbsent(peer, unknown -> new TreeMap<>())
                .merge(
                    timed.exchange().askedTime() / sliceNanos,
                    timed,
                    (one, other) -> other.nanos() > one.nanos() ? other : one);
    List<Timing> timings = Timings.of(trace, any -> true, keepSlowest, progress);
    List<Series> series = new ArrayList<>();
    for (Timing timing : timings.stream().limit(MAX_PEERS).toList()) {
      Durations all = timing.durations();
      series.add(
          new Series(
              Escape.text(timing.peer().label()),
              all.count(),
              timing.unfinished(),
              all.total(),
              all.median(),
              all.at(99),
              slowest.getOrDefault(timing.peer(), Map.of()).values().stream()
                  .map(Point::of)
                  .toList()));
    }
    return new Waits(series, timings.size());
  }

  /** The moments to which a click leads. */
  List<Excerpt.Focus> marks() {
    return peers.stream()
        .flatMap(series -> series.points.stream())
        .map(point -> new Excerpt.Focus(point.connection, point.time))
        .toList();
  }
}
