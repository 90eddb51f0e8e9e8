package dev.shunt.analysis.explain;

import dev.shunt.analysis.exchange.Conversation;
import dev.shunt.analysis.exchange.Durations;
import dev.shunt.analysis.exchange.Exchange;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.text.Frames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds requests that have waited far longer than is usual, and follows a chain of them. */
final class Unanswered {
  /** A wait is slow at so many times the peer's median, once it has given so many answers. */
  static final int SLOW_FACTOR = 100;

  static final int HISTORY = 3;

  private final Standstill now;
  private final LongPolls longPolls;
  private final Findings findings;

  Unanswered(Standstill now, LongPolls longPolls, Findings findings) {
    this.now = now;
    this.longPolls = longPolls;
    this.findings = findings;
  }

  void find() {
    List<Exchange> open = new ArrayList<>();
    for (End end : now.run.ends()) {
      Exchange request =
          end.socket.connection() == null ? null : now.run.conversationOf(end).open();
      if (request != null && end.isOnRecord() && isNeverAnswered(end)) {
        longPolls.note(request);
        open.add(request);
      } else if (request == null) {
        findOlderThanTheTrace(end);
      }
    }
    List<Exchange> overdue =
        open.stream()
            .filter(this::isOverdue)
            .sorted(Comparator.comparingLong(Exchange::askedTime))
            .toList();
    // The last link of a chain is the cause, and names those who wait for it.
    Map<Exchange, Exchange> upstreams = new HashMap<>();
    for (Exchange request : overdue) {
      overdue.stream()
          .filter(next -> !upstreams.containsKey(next) && mayServe(next, request))
          .min(Comparator.comparing(next -> !isSameThread(next, request)))
          .ifPresent(next -> upstreams.put(next, request));
    }
    Set<Exchange> waitingInTurn = new HashSet<>(upstreams.values());
    overdue.stream()
        .filter(request -> !waitingInTurn.contains(request))
        .forEach(request -> report(request, upstreams));
  }

  private static boolean isNeverAnswered(End end) {
    return end.socket.isClient() ? !end.receivesMoreLater() : end.socket.sent().bytes() == end.sent;
  }

  private boolean isOverdue(Exchange request) {
    End end = now.run.endOf(request);
    Conversation conversation = now.run.conversationOf(end);
    Durations answers = conversation.peer().firstBytes();
    long age = ageOf(request);
    boolean awaited = end.socket.isClient() ? isAwaited(request, end) : isOwed(request, end);
    // Without the other end, a kill may have come a moment after any request.
    boolean seenAtBothEnds = end.other != null && now.starves(end);
    boolean lasted =
        seenAtBothEnds ? now.isStuck(end, request.askedTime()) : age >= Moment.PATIENCE;
    return awaited
        && lasted
        && answers.count() >= HISTORY
        && Math.max(age, Moment.PATIENCE) >= SLOW_FACTOR * answers.median()
        && !findings.explains(end)
        && (end.other == null || end.other.unread() == 0)
        && !longPolls.includes(request);
  }

  /** By a client that still waits, or that gave up after a while. */
  private boolean isAwaited(Exchange request, End client) {
    boolean gaveUp =
        client.waitedUntil - request.askedTime() >= Moment.PATIENCE && !client.mayHaveInput();
    return (request.holdsItsThread() || now.run.conversationOf(client).isUsual(request))
        && (now.starves(client) || gaveUp);
  }

  /** To a client that is not traced. */
  private boolean isOwed(Exchange request, End server) {
    return server.other == null
        && now.run.conversationOf(server).isUsual(request)
        && server.close == null
        && !server.isAtEndOfStream();
  }

  private long ageOf(Exchange request) {
    End end = now.run.endOf(request);
    boolean gaveUp = end.socket.isClient() && now.input(end) == null;
    return Math.max(
        0,
        (gaveUp ? end.waitedUntil : now.moment.lastSignOfLife(end.process()))
            - request.askedTime());
  }

  /** Whether the first request may have been made in order to answer the second. */
  private boolean mayServe(Exchange next, Exchange request) {
    End server = serverOf(request);
    return server != null
        && next.socket().isClient()
        && next.socket().process() == server.process()
        && next.askedTime() > request.askedTime();
  }

  private boolean isSameThread(Exchange next, Exchange request) {
    End server = serverOf(request);
    return server != null
        && server.lastReceipt != null
        && server.lastReceipt.actor().thread() == next.thread();
  }

  private @Nullable End serverOf(Exchange request) {
    End end = now.run.endOf(request);
    return end.socket.isClient() ? end.other : end;
  }

  private void report(Exchange request, Map<Exchange, Exchange> upstreams) {
    End end = now.run.endOf(request);
    List<End> ends = new ArrayList<>(List.of(end));
    List<String> evidence = new ArrayList<>();
    Wait wait = now.input(end);
    if (wait != null && end.socket.isClient()) {
      evidence.add(Words.waiting(wait, end));
    } else if (end.lastRead != null && end.socket.isClient()) {
      evidence.add(
          "it has stopped waiting: " + Words.did(end.close != null ? end.close : end.lastRead));
    }
    evidence.add(whereTheServerIs(request));
    evidence.add(Words.history(now.run.conversationOf(end).peer()));
    for (Exchange next = request, earlier = upstreams.get(next);
        earlier != null;
        next = earlier, earlier = upstreams.get(next)) {
      ends.add(now.run.endOf(earlier));
      evidence.add(
          (isSameThread(next, earlier) ? "this holds up" : "this may be what holds up")
              + (" an earlier request: "
                  + Words.request(earlier)
                  + " "
                  + Words.span(ageOf(earlier))
                  + " ago"));
    }
    findings.add(
        Finding.Kind.UNANSWERED,
        Words.request(request)
            + (end.socket.isClient() ? ", and has had no answer" : ", and has not answered")
            + (ageOf(request) < Moment.PATIENCE ? "" : " for " + Words.span(ageOf(request)))
            + (", where answers usually begin in "
                + Words.span(now.run.conversationOf(end).peer().firstBytes().median())
                + "."),
        evidence,
        request.askedTime(),
        ends);
  }

  private String whereTheServerIs(Exchange request) {
    End server = serverOf(request);
    if (server == null || server.lastReceipt == null || !server.isOnRecord()) {
      return "the server is not traced, so what it does meanwhile is unknown";
    }
    Actor reader = server.lastReceipt.actor();
    Wait wait = now.waitOf(reader);
    return wait == null
        ? reader + " read the request, and has been outside any socket since"
        : "the request was read in full, and " + Words.waiting(wait, now.endOf(wait));
  }

  /**
   * The request is not on record, so only the stack can tell: the user's code has called a library,
   * and not one of its methods that are meant to wait.
   */
  private void findOlderThanTheTrace(End end) {
    Wait wait = now.input(end);
    if (wait == null
        || !wait.holdsThread()
        || end.socket.role() != TracedSocket.Role.FOUND
        || !end.socket.isClient()
        || end.socket.sent().bytes() + end.socket.received().bytes() > 0
        || findings.explains(end)) {
      return;
    }
    List<String> stack = end.readersStack;
    Optional<String> own = end.process().ownCode().in(stack);
    long age = now.moment.lastSignOfLife(end.process()) - end.socket.connectedTime();
    if (own.isEmpty()
        || own.get().equals(stack.get(Frames.own(stack)))
        || LongPolls.namesOne(stack)
        || age < Moment.PATIENCE) {
      return;
    }
    findings.add(
        Finding.Kind.UNANSWERED,
        (wait.actor() + " waits for " + Words.peer(end.socket) + ", in " + own.get())
            + (", and has had no answer for at least " + Words.span(age) + "."),
        List.of(Words.waiting(wait, end), "its request is older than the trace"),
        wait.since(),
        List.of(end));
  }
}
