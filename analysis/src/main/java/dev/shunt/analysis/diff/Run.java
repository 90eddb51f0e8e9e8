package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.core.format.RecordType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One trace, and the passes over it. */
final class Run {
  final Trace trace;
  final Set<RecordType> shapedCalls;

  private final Cast cast;
  private final Rules rules;
  private final Progress progress;
  private final boolean comparesSent;
  private final boolean comparesReceived;
  private final Map<List<String>, Lens> lenses = new HashMap<>();

  Run(Trace trace, Cast cast, Rules rules, Progress progress) {
    this.trace = trace;
    this.cast = cast;
    this.rules = rules;
    this.progress = progress;
    Set<RecordType> calls = rules.scope().calls();
    this.shapedCalls = rules.comparesCalls() ? calls : Set.of();
    this.comparesSent = rules.comparesCalls() || calls.stream().anyMatch(RecordType::writes);
    this.comparesReceived = rules.comparesCalls() || calls.stream().anyMatch(RecordType::reads);
  }

  /** An end's ciphertext is left out where the other end has the plaintext. */
  boolean compares(@Nullable TracedSocket socket) {
    if (socket == null || socket.connection() == null || cast.roleOf(socket.process()) == null) {
      return false;
    }
    TracedSocket other = socket.otherEnd();
    return socket.hasPlaintext()
        || other == null
        || !other.hasPlaintext()
        || cast.roleOf(other.process()) == null;
  }

  long payloadLimitOf(TracedSocket socket) {
    return Objects.requireNonNull(cast.roleOf(socket.process())).payloadLimit;
  }

  /** The direction as its writer saw it, then as its reader did, as far as those are compared. */
  List<Side> sidesOf(TracedConnection connection, Direction direction) {
    TracedSocket writer =
        direction == Direction.TO_SERVER ? connection.client() : connection.server();
    TracedSocket reader =
        direction == Direction.TO_SERVER ? connection.server() : connection.client();
    List<Side> sides = new ArrayList<>(2);
    if (writer != null && comparesSent && compares(writer)) {
      sides.add(new Side(writer, true, payloadLimitOf(writer)));
    }
    if (reader != null && comparesReceived && compares(reader)) {
      sides.add(new Side(reader, false, payloadLimitOf(reader)));
    }
    return sides;
  }

  Lens lensOf(TracedConnection connection) {
    return rules.byPeer().isEmpty()
        ? rules.lens()
        : lenses.computeIfAbsent(
            rules.peersOf(connection),
            peers -> peers.stream().map(rules.byPeer()::get).reduce(rules.lens(), Lens::with));
  }

  /** Of every connection that is compared, in their order. */
  List<Print> prints() throws IOException {
    List<Print> prints = new ArrayList<>();
    try (Spool spool = new Spool()) {
      gather(connection -> true, spool, link -> prints.add(link.print()));
    }
    prints.sort(Comparator.comparingInt(print -> print.connection().number()));
    return prints;
  }

  /** Passes on each wanted connection at its last record. */
  void gather(Predicate<TracedConnection> wanted, Spool spool, Consumer<Link> whole)
      throws IOException {
    Map<TracedConnection, Link> open = new HashMap<>();
    visit(
        trace.revealed(true),
        socket -> compares(socket) && wanted.test(socket.connection()),
        (socket, events) -> {
          Link link =
              open.computeIfAbsent(
                  Objects.requireNonNull(socket.connection()),
                  connection -> new Link(connection, this, spool));
          link.add(socket, events.record());
          if (events.endsSocket() && --link.unfinished == 0) {
            open.remove(link.connection);
            whole.accept(link);
          }
        });
  }

  /** Finds each place's call and the bytes to show, all in one pass. */
  void locate(List<Place> places) throws IOException {
    Map<TracedSocket, Locator> locators = new HashMap<>();
    for (Place place : places.stream().sorted(Comparator.comparingLong(Place::offset)).toList()) {
      locators.computeIfAbsent(place.socket(), Locator::new).add(place);
    }
    if (!locators.isEmpty()) {
      visit(
          trace,
          locators::containsKey,
          (socket, events) -> Objects.requireNonNull(locators.get(socket)).next(events.record()));
    }
  }

  boolean hasAdapter() {
    return trace.processes().stream()
        .anyMatch(process -> process.property("agent").equals("adapter"));
  }

  /**
   * @param view the trace, revealed or not
   */
  void visit(Trace view, Predicate<TracedSocket> wanted, BiConsumer<TracedSocket, Events> visitor)
      throws IOException {
    try (Events events =
        view.events(
            trace.processes().stream().filter(process -> cast.roleOf(process) != null).toList(),
            wanted,
            progress)) {
      while (events.next()) {
        TracedSocket socket = events.socket();
        if (socket != null) {
          visitor.accept(socket, events);
        }
      }
    }
  }
}
