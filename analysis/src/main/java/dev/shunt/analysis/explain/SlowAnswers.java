package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.request.Conversation;
import dev.shunt.analysis.request.Durations;
import dev.shunt.analysis.request.Request;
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

  /** What a thread has waited for on other connections, while it served one request. */
  private static final class Errands {
    long nanos;
    long count;
    Request longest;

    Errands(Request first) {
      longest = first;
    }
  }

  /** A request at its server's end, and the waits that took half of its time, if any did. */
  private record Service(Request served, @Nullable Errands errands) {}

  /**
   * @param usualNanos 0 if too few answers came before
   */
  private record Slow(Request request, long usualNanos, int times) {}

  private final Run run;
  private final Habits habits;
  private final Map<Request, Errands> errands = new HashMap<>();
  private final Map<TracedProcess, Request> lastLongErrand = new HashMap<>();

  /** The slow ones. A server's write can return after its client has read the answer. */
  private final Map<TracedSocket, List<Service>> services = new HashMap<>();

  private final Map<Habits.Kind, Slow> slowest = new LinkedHashMap<>();

  SlowAnswers(Run run, Habits habits) {
    this.run = run;
    this.habits = habits;
  }

  /** Takes each request as its answer begins. */
  void accept(Request request) {
    End end = run.endOf(request);
    if (end.socket.isClient()) {
      addErrand(request);
    } else {
      noteService(request);
    }
    if (request.firstByteNanos() < Moment.PATIENCE
        || (!end.socket.isClient() && end.other != null)) {
      return;
    }

    Conversation conversation = run.conversationOf(end);
    Durations answers = conversation.peer().firstBytes();
    long usual = answers.count() > Habits.HISTORY ? answers.median() : 0;
    boolean awaited = request.holdsItsThread() || conversation.expectsAnswerTo(request);
    if (awaited
        && request.firstByteNanos()
            >= (usual == 0 ? SLOW_WITHOUT_HISTORY : Math.max(SLOW, Habits.SLOW_FACTOR * usual))
        && slowest.size() < MAX_KEPT) {
      slowest.merge(Habits.Kind.of(request), new Slow(request, usual, 1), SlowAnswers::slower);
    }
  }

  void ended(Request request) {
    errands.remove(request);
  }

  void report(Findings findings) {
    List<Slow> all =
        slowest.values().stream().filter(slow -> !habits.mayWait(slow.request)).toList();
    Set<Request> causes = new HashSet<>();
    all.forEach(slow -> causes.add(causeOf(slow.request)));
    all.stream()
        .filter(slow -> !causes.contains(slow.request) && !isExplained(slow.request, findings))
        .forEach(slow -> report(slow, findings));
  }

  private boolean isExplained(Request request, Findings findings) {
    Service service = serviceOf(request);
    return service != null && findings.explains(service.served);
  }

  private void report(Slow slow, Findings findings) {
    Request request = slow.request;
    List<End> ends = new ArrayList<>(List.of(run.endOf(request)));
    List<String> evidence = new ArrayList<>();
    evidence.add(
        "the request ended at "
            + Words.seconds(request.askedTime())
            + ", and the answer began at "
            + Words.seconds(request.answeredTime()));
    if (slow.times > 1) {
      evidence.add("this is the slowest of " + slow.times + " such answers");
    }
    // Each link lies within the time of the one before, but a damaged trace could loop.
    for (Request cause = causeOf(request);
        cause != null && ends.size() < MAX_KEPT;
        cause = causeOf(cause)) {
      ends.add(run.endOf(cause));
      evidence.add(
          Words.request(cause)
              + ", and waited "
              + Words.span(cause.firstByteNanos())
              + "; "
              + whereTheTimeWent(cause));
    }
    findings.add(
        Finding.Kind.SLOW_ANSWER,
        (Words.request(request)
                + ", and the answer took "
                + Words.span(request.firstByteNanos())
                + " to begin")
            + (slow.usualNanos == 0
                ? ""
                : ", where it usually takes " + Words.span(slow.usualNanos))
            + ("; " + whereTheTimeWent(request) + "."),
        evidence,
        request.askedTime(),
        ends,
        request);
  }

  private String whereTheTimeWent(Request request) {
    Service service = serviceOf(request);
    if (service == null) {
      return request.socket().otherEnd() == null
          ? "the server is not traced"
          : "most of that time passed before the server read the request, or after it answered";
    }
    String server = service.served.socket().process().label();
    Errands spent = service.errands;
    return spent == null
        ? server
            + " spent that time outside any socket"
            + Stack.of(service.served).place("and answered from")
        : (server
                + " spent "
                + Words.span(Math.min(spent.nanos, service.served.firstByteNanos()))
                + " of it waiting for ")
            + (spent.count == 1 ? "" : spent.count + " answers, the longest from ")
            + Words.peer(spent.longest.socket());
  }

  private void addErrand(Request request) {
    Request served = request.cause();
    if (served != null && !served.isAnswered()) {
      Errands spent = errands.computeIfAbsent(served, first -> new Errands(request));
      spent.nanos += request.firstByteNanos();
      spent.count++;
      if (request.firstByteNanos() > spent.longest.firstByteNanos()) {
        spent.longest = request;
      }
    }
    if (2 * request.firstByteNanos() >= Moment.PATIENCE && !habits.mayWait(request)) {
      lastLongErrand.put(request.socket().process(), request);
    }
  }

  /** Where a handler's own thread has not waited, an event loop may have on its behalf. */
  private void noteService(Request served) {
    TracedProcess process = served.socket().process();
    Errands spent = errands.remove(served);
    if (2 * served.firstByteNanos() < SLOW) {
      return;
    }
    Request onBehalf = lastLongErrand.get(process);
    if (!explains(spent, served) && onBehalf != null) {
      spent = new Errands(onBehalf);
      spent.nanos = onBehalf.firstByteNanos();
      spent.count = 1;
    }
    services
        .computeIfAbsent(served.socket(), socket -> new ArrayList<>())
        .add(new Service(served, explains(spent, served) ? spent : null));
  }

  private static boolean explains(@Nullable Errands spent, Request served) {
    return spent != null
        && spent.longest.askedTime() >= served.askedTime()
        && 2 * spent.nanos >= served.firstByteNanos();
  }

  private @Nullable Service serviceOf(Request request) {
    TracedSocket server =
        request.socket().isClient() ? request.socket().otherEnd() : request.socket();
    return services.getOrDefault(server, List.of()).stream()
        .filter(service -> 2 * overlap(service.served, request) >= request.firstByteNanos())
        .findFirst()
        .orElse(null);
  }

  private @Nullable Request causeOf(Request request) {
    Service service = serviceOf(request);
    return service == null || service.errands == null ? null : service.errands.longest;
  }

  private static long overlap(Request one, Request other) {
    return Math.min(one.answeredTime(), other.answeredTime())
        - Math.max(one.askedTime(), other.askedTime());
  }

  private static Slow slower(Slow first, Slow second) {
    Slow slower = second.request.firstByteNanos() > first.request.firstByteNanos() ? second : first;
    return new Slow(slower.request, slower.usualNanos, first.times + second.times);
  }
}
