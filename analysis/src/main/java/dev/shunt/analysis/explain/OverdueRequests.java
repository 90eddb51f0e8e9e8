package dev.shunt.analysis.explain;

import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.analysis.request.Conversation;
import dev.shunt.analysis.request.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the requests on record that have waited far longer than is usual, and the threads that wait
 * with them.
 */
final class OverdueRequests {
  /** A caller begins to wait before its client has connected, and is seen a little later. */
  private static final long CALL_LEAD = 2 * Moment.PATIENCE;

  private final Standstill now;
  private final Habits habits;
  private final Pools pools;
  private final Findings findings;

  /** The threads that wait for an answer, or serve a request, and are not yet known to have one. */
  private final Map<Actor, Sighting> unclaimed = new LinkedHashMap<>();

  /** Those among them whose inbound request is known. */
  private final Set<Actor> handlers = new HashSet<>();

  /** The open requests at servers' ends, overdue or not. */
  private final Map<Request, Stall> served = new HashMap<>();

  OverdueRequests(Standstill now, Habits habits, Pools pools, Findings findings) {
    this.now = now;
    this.habits = habits;
    this.pools = pools;
    this.findings = findings;
    now.sightings().stream()
        .filter(seen -> seen.awaitsAnswer() || seen.stack().isServing())
        .forEach(seen -> unclaimed.put(seen.actor(), seen));
  }

  List<Stall> find() {
    List<Request> open = new ArrayList<>();
    for (End end : now.ends) {
      if (end.socket.connection() != null
          && end.isOnRecord()
          && (end.socket.isClient()
              ? !end.receivesMoreLater()
              : end.socket.sent().bytes() == end.sent)) {
        open.addAll(candidatesOn(end));
      }
    }
    open.sort(Comparator.comparingLong(Request::askedTime));
    List<Stall> stalls = new ArrayList<>();
    for (Request request : open) {
      Stall stall = stallOf(request);
      if (stall.isInbound) {
        served.put(request, stall);
      }
      if (isOverdue(stall, request, now.run.endOf(request))) {
        stalls.add(stall);
      }
    }
    return stalls;
  }

  /** The same request as its server has read it; null if that is not on record. */
  @Nullable Stall atServer(Stall stall) {
    Request asked = stall.request;
    End server = stall.end == null ? null : stall.end.other;
    if (stall.isInbound || asked == null || server == null) {
      return stall.isInbound ? stall : null;
    }
    return now.run.conversationOf(server).open().stream()
        .filter(request -> !request.isMultiplexed() || request.name().equals(asked.name()))
        .min(Comparator.comparingLong(request -> Math.abs(request.askedTime() - asked.askedTime())))
        .map(served::get)
        .orElse(null);
  }

  /** The inbound request for which the stall's thread has made it, if that is on record. */
  @Nullable Stall causeOf(Stall stall) {
    return served.values().stream()
        .filter(
            inbound ->
                inbound.thread != null
                    && inbound.thread.equals(stall.thread)
                    && inbound.since < stall.since)
        .findFirst()
        .orElse(null);
  }

  /** Those that no request on record accounts for, once {@link #find} has run. */
  Collection<Sighting> unclaimed() {
    return unclaimed.values();
  }

  /** Answers come in order unless they are multiplexed, so only the first can be at fault. */
  private Collection<Request> candidatesOn(End end) {
    Conversation conversation = now.run.conversationOf(end);
    Request awaited = conversation.awaited();
    Request latest = conversation.latest();
    if (awaited == null) {
      return latest != null && !latest.isDecoded() && readsOnFor(latest, end)
          ? List.of(latest)
          : List.of();
    }
    return awaited.isMultiplexed() ? conversation.open() : List.of(awaited);
  }

  /**
   * Nothing marks the end of a turn's answer, but a library that reads on for its caller misses
   * some.
   */
  private boolean readsOnFor(Request turn, End end) {
    Wait wait = now.input(end);
    if (wait == null
        || !end.socket.isClient()
        || !wait.holdsThread()
        || wait.actor().thread() != turn.thread()) {
      return false;
    }
    Stack stack = now.stackOf(wait);
    return stack.isInLibrary() && !stack.isInWaitingCommand();
  }

  private Stall stallOf(Request request) {
    End end = now.run.endOf(request);
    boolean inbound = !end.socket.isClient();
    long since = request.isAnswered() ? request.lastMove() : request.askedTime();
    boolean gaveUp = !inbound && now.input(end) == null && !request.isMultiplexed();
    long until =
        end.close != null && request.isDecoded() && !request.holdsItsThread()
            ? end.close.time()
            : gaveUp ? end.waitedUntil : now.moment.lastSignOfLife(end.process());
    Stall stall = new Stall(end.process(), inbound, since, Math.max(0, until - since));
    stall.request = request;
    stall.end = end;
    stall.stack = inbound ? stall.stack : Stack.of(request);
    Actor own = new Actor(end.process(), request.thread());
    Wait wait = now.input(end);
    if (inbound
        && now.run.requests.servedBy(own.process(), own.thread()) == request
        && isAtWork(own)) {
      claim(stall, own);
    } else if (!inbound && wait != null && wait.holdsThread() && wait.actor().equals(own)) {
      stall.thread = own;
      stall.stack = stall.stack.hasLine() ? stall.stack : now.stackOf(wait);
    } else if (!inbound && stall.stack.hasLine()) {
      stall.thread = own;
      unclaimed.remove(own);
    } else if (stall.age >= Moment.PATIENCE / 2) {
      unclaimed.values().stream()
          .filter(seen -> seen.actor().process() == end.process() && fits(seen, request, inbound))
          .min(Comparator.comparingLong(seen -> Math.abs(seen.since() - request.beganTime())))
          .ifPresent(seen -> claim(stall, seen.actor()));
    }
    return stall;
  }

  /** A thread that has handed its request on is seen idle in its pool. */
  private boolean isAtWork(Actor reader) {
    Sighting seen = now.sightingOf(reader);
    return seen == null || seen.stack().hasLine();
  }

  private void claim(Stall stall, Actor thread) {
    Sighting seen = now.sightingOf(thread);
    stall.thread = thread;
    stall.stack = seen != null ? seen.stack() : stall.stack;
    // One thread can both serve a request and wait for another.
    if (seen != null && stall.isInbound && seen.awaitsAnswer()) {
      handlers.add(thread);
    } else {
      unclaimed.remove(thread);
    }
  }

  private boolean fits(Sighting seen, Request request, boolean inbound) {
    if (seen.isOlder() || seen.since() < request.beganTime() - (inbound ? 0 : CALL_LEAD)) {
      return false;
    }
    if (inbound) {
      return seen.stack().isServing()
          && !handlers.contains(seen.actor())
          && now.run.requests.servedBy(seen.actor().process(), seen.actor().thread()) == null;
    }
    Set<Protocol> awaited = seen.stack().awaitedProtocols();
    Protocol protocol = request.protocol();
    return seen.awaitsAnswer()
        && (awaited.isEmpty() || protocol == null || awaited.contains(protocol));
  }

  private boolean isOverdue(Stall stall, Request request, End end) {
    if (findings.explains(end)
        || findings.explains(request)
        || !request.isWhole()
        || habits.mayWait(request)
        || mayBeStream(stall, request)
        || (end.queues().unread() > 0 && now.input(end) == null)
        || !(stall.isInbound ? isOwed(stall, request, end) : isAwaited(stall, request, end))) {
      return false;
    }
    long patience =
        pools.drainedBy(end, stall.stack) != null ? Moment.PATIENCE : habits.patienceWith(request);
    // Without the other end, a kill may have come a moment after any request.
    boolean seenAtBothEnds = end.other != null && !request.isMultiplexed() && now.starves(end);
    return stall.age >= patience
        || (patience == Moment.PATIENCE && seenAtBothEnds && now.isStuck(end, stall.since));
  }

  /** Nothing in a call of gRPC tells that its answers may come at any time. */
  private boolean mayBeStream(Stall stall, Request request) {
    if (request.longestPause() >= Moment.PATIENCE) {
      return true;
    }
    boolean unary = stall.stack.awaitedProtocols().contains(Protocol.GRPC);
    return request.protocol() == Protocol.GRPC
        && !unary
        && !habits.usuallyEnds(request)
        && (request.isAnswered()
            || stall.thread == null
            || !(stall.isInbound || stall.stack.awaitsFuture()));
  }

  /** By a client that still waits, or that gave up after a while. */
  private boolean isAwaited(Stall stall, Request request, End client) {
    if (request.isMultiplexed()) {
      return client.close == null && !client.isAtEndOfStream();
    }
    boolean gaveUp =
        now.input(client) == null
            && stall.age >= Moment.PATIENCE
            && !client.mayHaveInput()
            && !(request.isAnswered() && !request.holdsItsThread());
    return (now.starves(client) || gaveUp)
        && (client.other == null || client.other.unread() == 0)
        && isDue(stall, request, client);
  }

  /** A turn needs no answer unless its like have had one, or a library's caller waits for it. */
  private boolean isDue(Stall stall, Request request, End client) {
    return request.isDecoded()
        || ((request.holdsItsThread() || now.run.conversationOf(client).isUsual(request))
            && request.peer().firstBytes().count() >= Habits.HISTORY)
        || (request.holdsItsThread() && stall.stack.isInLibrary())
        || !stall.stack.awaitedProtocols().isEmpty();
  }

  /** To a client that is not traced, and that takes what it is sent. */
  private boolean isOwed(Stall stall, Request request, End server) {
    boolean handled = stall.stack.isServing();
    return (server.other == null || !server.other.isOnRecord())
        && server.close == null
        && (handled || !server.isAtEndOfStream())
        && (request.isMultiplexed() || now.output(server) == null)
        && (request.isDecoded()
            || handled
            || (now.run.conversationOf(server).isUsual(request)
                && request.peer().firstBytes().count() >= Habits.HISTORY));
  }
}
