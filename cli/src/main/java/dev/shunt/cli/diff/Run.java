package dev.shunt.cli.diff;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One trace's connections, with their bytes gathered in a spool. */
final class Run {
  /** Takes a socket's record, which is valid only during the call. */
  @FunctionalInterface
  private interface Visitor {
    void visit(TracedSocket socket, TraceRecord record);
  }

  final Trace trace;
  final List<Link> links = new ArrayList<>();

  private final Map<TracedSocket, End> ends = new HashMap<>();

  Run(Trace trace, Cast cast, Rules rules, Spool spool, Progress progress) throws IOException {
    this.trace = trace;
    Set<RecordType> calls = rules.filter().calls();
    Set<RecordType> shaped = rules.comparesCalls() ? calls : EnumSet.noneOf(RecordType.class);
    for (TracedConnection connection : trace.connections()) {
      End client = addEnd(connection.client(), cast, shaped, spool);
      End server = addEnd(connection.server(), cast, shaped, spool);
      if (client != null || server != null) {
        links.add(new Link(connection, client, server, rules, calls));
      }
    }
    visit(
        trace.revealed(true),
        ends.keySet(),
        progress,
        (socket, record) -> Objects.requireNonNull(ends.get(socket)).add(record));
  }

  /** Finds each place's call and the bytes to show, all in one pass. */
  void locate(List<Place> places, Progress progress) throws IOException {
    Map<TracedSocket, Locator> locators = new HashMap<>();
    for (Place place : places.stream().sorted(Comparator.comparingLong(Place::offset)).toList()) {
      locators.computeIfAbsent(place.socket(), unused -> new Locator()).add(place);
    }
    visit(
        trace,
        locators.keySet(),
        progress,
        (socket, record) -> Objects.requireNonNull(locators.get(socket)).next(record));
  }

  boolean hasAdapter() {
    return trace.processes().stream()
        .anyMatch(process -> process.property("agent").equals("adapter"));
  }

  private @Nullable End addEnd(
      @Nullable TracedSocket socket, Cast cast, Set<RecordType> shaped, Spool spool) {
    Cast.Role role = socket == null ? null : cast.roleOf(socket.process());
    if (socket == null || role == null) {
      return null;
    }
    End end = new End(socket, role.payloadLimit, shaped, spool);
    ends.put(socket, end);
    return end;
  }

  private static void visit(
      Trace trace, Set<TracedSocket> sockets, Progress progress, Visitor visitor)
      throws IOException {
    List<TracedProcess> processes = sockets.stream().map(TracedSocket::process).distinct().toList();
    try (Events events = trace.events(processes, progress)) {
      while (events.next()) {
        TracedSocket socket = events.socket();
        if (socket != null && sockets.contains(socket)) {
          visitor.visit(socket, events.record());
        }
      }
    }
  }
}
