package dev.shunt.analysis.exchange;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** One pass that times every exchange of a trace. */
public final class Timings {
  private record Caller(TracedProcess process, long thread) {}

  private final Predicate<Timed> counts;
  private final BiConsumer<Peer, Timed> listener;
  private final Exchanges exchanges = new Exchanges();
  private final Map<TracedSocket, Stopwatch> stopwatches = new LinkedHashMap<>();
  private final Map<Peer, Timing> timings = new LinkedHashMap<>();

  /** The return of a call that is older than the trace shows only in the thread's next call. */
  private final Map<Caller, Stopwatch> foundBlocked = new HashMap<>();

  private Timings(Predicate<Timed> counts, BiConsumer<Peer, Timed> listener) {
    this.counts = counts;
    this.listener = listener;
  }

  /**
   * The peers by the time spent waiting, the most first.
   *
   * @param listener is told of each exchange that counts
   */
  public static List<Timing> of(
      Trace trace, Predicate<Timed> counts, BiConsumer<Peer, Timed> listener, Progress progress)
      throws IOException {
    Timings pass = new Timings(counts, listener);
    try (Events events = trace.events(progress)) {
      while (events.next()) {
        pass.accept(events);
      }
    }
    pass.stopwatches.forEach(
        (socket, stopwatch) ->
            stopwatch.stop(
                socket.process().ending() == TracedProcess.Ending.RUNNING
                    ? trace.openedTime()
                    : socket.process().lastTime()));
    return pass.timings.values().stream()
        .sorted(Comparator.comparingLong(timing -> -timing.durations().total()))
        .toList();
  }

  private void accept(Events events) {
    TraceRecord record = events.record();
    if (!foundBlocked.isEmpty() && record.type.isCall()) {
      Stopwatch returned = foundBlocked.remove(new Caller(events.process(), record.thread));
      if (returned != null) {
        returned.foundReadReturned();
      }
    }
    TracedSocket socket = events.socket();
    if (socket == null || socket.connection() == null) {
      return;
    }
    Stopwatch stopwatch = stopwatches.computeIfAbsent(socket, this::begin);
    exchanges.accept(socket, record);
    stopwatch.accept(record);
    if (record.type == RecordType.BLOCKED) {
      foundBlocked.put(new Caller(events.process(), record.thread), stopwatch);
    }
  }

  private Stopwatch begin(TracedSocket socket) {
    Conversation conversation = exchanges.on(socket);
    return new Stopwatch(
        socket,
        conversation,
        timed -> {
          if (counts.test(timed)) {
            timings.computeIfAbsent(conversation.peer(), Timing::new).add(timed);
            listener.accept(conversation.peer(), timed);
          }
        });
  }
}
