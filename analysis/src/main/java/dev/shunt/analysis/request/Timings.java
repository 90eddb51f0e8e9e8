package dev.shunt.analysis.request;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedSocket;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One pass that times every request of a trace. */
public final class Timings implements Requests.Listener {
  private final Predicate<Request> counts;
  private final Consumer<Request> counted;
  private final Map<Peer, Timing> timings = new LinkedHashMap<>();

  private Timings(Predicate<Request> counts, Consumer<Request> counted) {
    this.counts = counts;
    this.counted = counted;
  }

  /**
   * The peers by the time spent waiting, the most first.
   *
   * @param counted is told of each request that counts
   */
  public static List<Timing> of(
      Trace trace, Predicate<Request> counts, Consumer<Request> counted, Progress progress)
      throws IOException {
    Timings pass = new Timings(counts, counted);
    Requests requests = new Requests(trace, pass);
    List<TracedSocket> found = new ArrayList<>();
    try (Events events = trace.events(progress)) {
      while (events.next()) {
        requests.accept(events);
        TracedSocket socket = events.socket();
        if (socket != null && events.endsSocket()) {
          // A read that is older than the trace may yet turn out to have returned.
          if (socket.role() == TracedSocket.Role.FOUND) {
            found.add(socket);
          } else {
            requests.finish(socket);
          }
        }
      }
    }
    found.forEach(requests::finish);
    return pass.timings.values().stream()
        .filter(timing -> timing.durations().count() > 0)
        .sorted(Comparator.comparingLong(timing -> -timing.durations().total()))
        .toList();
  }

  @Override
  public void ended(Request request) {
    if (!request.isTimed() || !counts.test(request)) {
      return;
    }
    Shape shape = timings.computeIfAbsent(request.peer(), Timing::new).add(request);
    Request cause = request.cause();
    if (cause != null) {
      timings
          .computeIfAbsent(cause.peer(), Timing::new)
          .shapeOf(cause)
          .addErrand(shape, request.nanos());
    }
    counted.accept(request);
  }
}
