package dev.shunt.cli.report;

import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.request.Durations;
import dev.shunt.analysis.request.Peer;
import dev.shunt.analysis.request.Request;
import dev.shunt.analysis.request.Shape;
import dev.shunt.analysis.request.Timing;
import dev.shunt.analysis.request.Timings;
import dev.shunt.cli.io.Escape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * How long answers took.
 *
 * @param peers for the chart: the slowest request of each slice of the run
 * @param requests those with the most waiting, by their shapes
 */
record Waits(List<Series> peers, int peerCount, List<Kind> requests, int requestCount) {
  private static final int MAX_PEERS = 6;
  private static final int MAX_KINDS = 200;
  private static final int SLICES = 120;

  record Series(
      String label,
      long count,
      long unfinished,
      long total,
      long median,
      long p99,
      List<Point> points) {}

  record Kind(
      String name,
      String peer,
      long count,
      long failed,
      long unfinished,
      long total,
      long median,
      long p99,
      String line,
      Point slowest) {
    static Kind of(Shape shape) {
      Durations all = shape.durations();
      return new Kind(
          Escape.text(shape.name()),
          Escape.text(shape.peer().label()),
          all.count(),
          shape.failed(),
          shape.unfinished(),
          all.total(),
          all.median(),
          all.at(99),
          Escape.text(shape.line().orElse("")),
          Point.of(shape.slowest()));
    }
  }

  /**
   * @param began when its first byte moved
   */
  record Point(
      long time,
      long began,
      long duration,
      boolean finished,
      int connection,
      boolean inbound,
      String name,
      String line) {
    static Point of(Request request) {
      return new Point(
          request.askedTime(),
          request.beganTime(),
          request.nanos(),
          request.isFinished(),
          request.connection().number(),
          !request.socket().isClient(),
          Escape.text(request.name()),
          Escape.text(request.line().orElse("")));
    }

    Excerpt.Focus mark() {
      return new Excerpt.Focus(connection, began);
    }
  }

  static Waits of(Trace trace, Progress progress) throws IOException {
    long sliceNanos = Math.max(0, trace.lastTime()) / SLICES + 1;
    Map<Peer, Map<Long, Request>> slowest = new HashMap<>();
    Consumer<Request> keepSlowest =
        request ->
            slowest
                .computeIfAbsent(request.peer(), unknown -> new TreeMap<>())
                .merge(
                    request.askedTime() / sliceNanos,
                    request,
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
    List<Shape> shapes =
        timings.stream()
            .flatMap(timing -> timing.shapes().stream())
            .sorted(Comparator.comparingLong(shape -> -shape.durations().total()))
            .toList();
    return new Waits(
        series,
        timings.size(),
        shapes.stream().limit(MAX_KINDS).map(Kind::of).toList(),
        shapes.size());
  }

  /** The requests to which a click leads. */
  Stream<Point> points() {
    return Stream.concat(
        peers.stream().flatMap(series -> series.points.stream()),
        requests.stream().map(Kind::slowest));
  }
}
