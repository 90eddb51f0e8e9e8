package dev.shunt.analysis.explain;

import dev.shunt.analysis.exchange.Conversation;
import dev.shunt.analysis.exchange.Durations;
import dev.shunt.analysis.exchange.Exchange;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds answers that came far later than is usual, and where their servers spent the time. */
final class SlowAnswers {
  private static final long SLOW = 5 * Moment.PATIENCE;

  /** A cold server's first answers are slow too. */
  private static final long SLOW_WITHOUT_HISTORY = 8 * Moment.PATIENCE;

  private static final int MAX_KEPT = 1000;

  /**
   * What one thread has waited for on other connections, since it last took or answered a request.
   */
  private static final class Errands {
    long nanos;
    long count;
    Exchange longest;

    Errands(Exchange first) {
      longest = first;
    }
  }

  /** An exchange at its server's end, and the waits that took half of its time, if any did. */
  private record Service(Exchange served, @Nullable Errands errands) {}

  /**
   * @param usualNanos 0 if too few answers came before
   */
  private record Slow(Exchange exchange, long usualNanos, int times) {}

  private final Run run;
  private final LongPolls longPolls;
  private final Map<Actor, Errands> errands = new HashMap<>();
  private final Map<TracedProcess, Exchange> lastLongErrand = new HashMap<>();

  /** The slow ones. A server's write can return after its client has read the answer. */
  private final Map<TracedSocket, List<Service>> services = new HashMap<>();

  private final Map<LongPolls.Kind, Slow> slowest = new LinkedHashMap<>();

  SlowAnswers(Run run, LongPolls longPolls) {
    this.run = run;
    this.longPolls = longPolls;
  }

  /** Takes each exchange as it is answered. */
  void accept(Exchange exchange) {
    End end = run.endOf(exchange);
    if (end.socket.isClient()) {
      addErrand(exchange);
    } else {
      noteService(exchange);
    }
    if (exchange.nanos() < Moment.PATIENCE || (!end.socket.isClient() && end.other != null)) {
      return;
    }
    longPolls.note(exchange);
    Conversation conversation = run.conversationOf(end);
    Durations answers = conversation.peer().firstBytes();
    long usual = answers.count() > Unanswered.HISTORY ? answers.median() : 0;
    boolean awaited = exchange.holdsItsThread() || conversation.expectsAnswerTo(exchange);
    if (awaited
        && exchange.nanos()
            >= (usual == 0 ? SLOW_WITHOUT_HISTORY : Math.max(SLOW, Unanswered.SLOW_FACTOR * usual))
        && slowest.size() < MAX_KEPT) {
      slowest.merge(longPolls.kindOf(exchange), new Slow(exchange, usual, 1), SlowAnswers::slower);
    }
  }

  void report(Findings findings) {
    List<Slow> all =
        slowest.values().stream().filter(slow -> !longPolls.includes(slow.exchange)).toList();
    Set<Exchange> causes = new HashSet<>();
    all.forEach(slow -> causes.add(causeOf(slow.exchange)));
    all.stream()
        .filter(slow -> !causes.contains(slow.exchange))
        .forEach(slow -> report(slow, findings));
  }

  private void report(Slow slow, Findings findings) {
    Exchange exchange = slow.exchange;
    List<End> ends = new ArrayList<>(List.of(run.endOf(exchange)));
    List<String> evidence = new ArrayList<>();
    evidence.add(
        "the request ended at "
            + Words.seconds(exchange.askedTime())
            + ", and the answer began at "
            + Words.seconds(exchange.answeredTime()));
    if (slow.times > 1) {
      evidence.add("this is the slowest of " + slow.times + " such answers");
    }
    // Each link lies within the time of the one before, but a damaged trace could loop.
    for (Exchange cause = causeOf(exchange);
        cause != null && ends.size() < MAX_KEPT;
        cause = causeOf(cause)) {
      ends.add(run.endOf(cause));
      evidence.add(
          Words.request(cause)
              + ", and waited "
              + Words.span(cause.nanos())
              + "; "
              + whereTheTimeWent(cause));
    }
    findings.add(
        Finding.Kind.SLOW_ANSWER,
        (Words.request(exchange)
                + ", and the answer took "
                + Words.span(exchange.nanos())
                + " to begin")
            + (slow.usualNanos == 0
                ? ""
                : ", where it usually takes " + Words.span(slow.usualNanos))
            + ("; " + whereTheTimeWent(exchange) + "."),
        evidence,
        exchange.askedTime(),
        ends);
  }

  private String whereTheTimeWent(Exchange exchange) {
    Service service = serviceOf(exchange);
    if (service == null) {
      return exchange.socket().otherEnd() == null
          ? "the server is not traced"
          : "most of that time passed before the server read the request, or after it answered";
    }
    String server = service.served.socket().process().label();
    Errands spent = service.errands;
    return spent == null
        ? server
            + " spent that time outside any socket"
            + service.served.line().map(line -> ", and answered from " + line).orElse("")
        : (server
                + " spent "
                + Words.span(Math.min(spent.nanos, service.served.nanos()))
                + " of it waiting for ")
            + (spent.count == 1 ? "" : spent.count + " answers, the longest from ")
            + Words.peer(spent.longest.socket());
  }

  private void addErrand(Exchange exchange) {
    Errands ofThread =
        errands.computeIfAbsent(
            new Actor(exchange.socket().process(), exchange.thread()),
            actor -> new Errands(exchange));
    ofThread.nanos += exchange.nanos();
    ofThread.count++;
    if (exchange.nanos() > ofThread.longest.nanos()) {
      ofThread.longest = exchange;
    }
    if (2 * exchange.nanos() >= Moment.PATIENCE && !longPolls.includes(exchange)) {
      lastLongErrand.put(exchange.socket().process(), exchange);
    }
  }

  /** Where a handler's own thread has not waited, an event loop may have on its behalf. */
  private void noteService(Exchange served) {
    TracedProcess process = served.socket().process();
    Errands spent = errands.remove(new Actor(process, served.answeringThread()));
    if (2 * served.nanos() < SLOW) {
      return;
    }
    Exchange onBehalf = lastLongErrand.get(process);
    if (!explains(spent, served) && onBehalf != null) {
      spent = new Errands(onBehalf);
      spent.nanos = onBehalf.nanos();
      spent.count = 1;
    }
    services
        .computeIfAbsent(served.socket(), socket -> new ArrayList<>())
        .add(new Service(served, explains(spent, served) ? spent : null));
  }

  private static boolean explains(@Nullable Errands spent, Exchange served) {
    return spent != null
        && spent.longest.askedTime() >= served.askedTime()
        && 2 * spent.nanos >= served.nanos();
  }

  private @Nullable Service serviceOf(Exchange exchange) {
    TracedSocket server =
        exchange.socket().isClient() ? exchange.socket().otherEnd() : exchange.socket();
    return services.getOrDefault(server, List.of()).stream()
        .filter(service -> 2 * overlap(service.served, exchange) >= exchange.nanos())
        .findFirst()
        .orElse(null);
  }

  private @Nullable Exchange causeOf(Exchange exchange) {
    Service service = serviceOf(exchange);
    return service == null || service.errands == null ? null : service.errands.longest;
  }

  private static long overlap(Exchange one, Exchange other) {
    return Math.min(one.answeredTime(), other.answeredTime())
        - Math.max(one.askedTime(), other.askedTime());
  }

  private static Slow slower(Slow first, Slow second) {
    Slow slower = second.exchange.nanos() > first.exchange.nanos() ? second : first;
    return new Slow(slower.exchange, slower.usualNanos, first.times + second.times);
  }
}
