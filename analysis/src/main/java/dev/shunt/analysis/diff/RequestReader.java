package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.analysis.protocol.Exchange;
import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.analysis.request.Request;
import dev.shunt.analysis.request.Requests;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One pass that reads some connections as requests, at the client's end if that is compared. */
final class RequestReader implements Requests.Listener {
  /** Hears of each request once its content is whole. */
  interface Sink {
    void accept(Talk request);

    default void end(TracedConnection connection) {}
  }

  /** One connection's unfinished requests. */
  private static final class Drafts {
    final Map<Request, Talk> open = new LinkedHashMap<>();

    /** A turn is whole only when the next request begins. */
    @Nullable Talk turn;

    final Map<Direction, Long> reached = new EnumMap<>(Direction.class);
  }

  private final Run run;
  private final boolean locates;
  private final Spool spool;
  private final Sink sink;
  private final Map<TracedSocket, Drafts> drafts = new HashMap<>();

  private RequestReader(Run run, boolean locates, Spool spool, Sink sink) {
    this.run = run;
    this.locates = locates;
    this.spool = spool;
    this.sink = sink;
  }

  /**
   * @param locates whether the requests may be shown, which costs more
   */
  static void read(
      Run run, Predicate<TracedConnection> wanted, boolean locates, Spool spool, Sink sink)
      throws IOException {
    RequestReader reader = new RequestReader(run, locates, spool, sink);
    // Only the names are shown, which are masked on their own.
    Requests requests = new Requests(run.trace, reader);
    run.visit(
        run.trace.revealed(true),
        socket ->
            run.compares(socket)
                && (socket.isClient() || !run.compares(socket.otherEnd()))
                && wanted.test(socket.connection()),
        (socket, events) -> {
          requests.accept(events);
          if (events.endsSocket()) {
            requests.finish(socket);
            reader.finish(socket);
          }
        });
  }

  @Override
  public boolean wantsContent() {
    return true;
  }

  @Override
  public void content(
      Request request,
      Direction direction,
      ByteBuffer bytes,
      long length,
      long offset,
      boolean verbatim) {
    Drafts own = drafts.computeIfAbsent(request.socket(), socket -> new Drafts());
    for (Span span : draftOf(request, own).spans(direction)) {
      ((RequestFlow) span.flow()).add(bytes, length, offset, verbatim);
    }
    own.reached.put(direction, offset + (verbatim ? length : 0));
  }

  @Override
  public void ended(Request request) {
    Drafts own = drafts.get(request.socket());
    Talk whole = own == null ? null : own.open.remove(request);
    if (whole != null) {
      sink.accept(whole);
    }
  }

  private Talk draftOf(Request request, Drafts own) {
    Talk turn = own.turn;
    if (turn != null
        && !request.isDecoded()
        && (turn.request() == request || request.continuesLast())) {
      return turn;
    }
    Talk draft = own.open.get(request);
    if (draft != null) {
      return draft;
    }
    passOn(turn);
    draft =
        new Talk(
            request.connection(),
            spanOf(request, Direction.TO_SERVER, own),
            spanOf(request, Direction.TO_CLIENT, own),
            null,
            request);
    own.turn = request.isDecoded() ? null : draft;
    if (request.isDecoded()) {
      own.open.put(request, draft);
    }
    return draft;
  }

  /** A difference is shown at its writer's end, if the offsets there are the same. */
  private List<Span> spanOf(Request request, Direction direction, Drafts own) {
    return run.sidesOf(request.connection(), direction).stream()
        .filter(
            side -> side.socket() == request.socket() || side.socket().sharesOffsetsWithOtherEnd())
        .limit(1)
        .map(
            side ->
                new Span(
                    new RequestFlow(
                        side,
                        own.reached.getOrDefault(direction, 0L),
                        locates,
                        run.trace.isRevealed(),
                        spool),
                    run.lensOf(request.connection())))
        .toList();
  }

  /** MySQL's greeting comes before its protocol is known, and tells only of the connection. */
  private void passOn(@Nullable Talk turn) {
    if (turn != null
        && !(Objects.requireNonNull(turn.request()).role() == Exchange.Role.NOTICE
            && turn.toClient().stream()
                .map(Span::flow)
                .anyMatch(flow -> Protocol.isGreeting(flow.length, flow::byteAt)))) {
      sink.accept(turn);
    }
  }

  private void finish(TracedSocket socket) {
    Drafts own = drafts.remove(socket);
    if (own != null) {
      own.open.values().forEach(sink::accept);
      passOn(own.turn);
    }
    sink.end(Objects.requireNonNull(socket.connection()));
  }
}
