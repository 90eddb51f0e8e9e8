package dev.shunt.analysis.explain;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.protocol.Exchange;
import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.analysis.request.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds an inbound request for which one kind of request is made again and again, each after the
 * last.
 */
final class RepeatedRequests {
  private static final int MANY = 200;
  private static final int MAX_KINDS = 64;

  private static final class Repeats {
    final Request first;
    Request located;
    long count;
    long nanos;
    long end;

    /** Where the request's own thread is an event loop, its caller may have been seen. */
    @Nullable Stack caller;

    Repeats(Request first) {
      this.first = first;
      this.located = first;
    }
  }

  /** What one thread has asked for, on behalf of one inbound request. */
  private static final class Errands {
    /** Null if it is older than the trace. */
    final @Nullable Request inbound;

    final Map<Habits.Kind, Repeats> kinds = new LinkedHashMap<>();

    Errands(@Nullable Request inbound) {
      this.inbound = inbound;
    }
  }

  /** The requests of a process that no thread links to an inbound one. */
  private static final class Unlinked {
    final Set<Request> openInbound = new HashSet<>();
    final Map<Long, Errands> byThread = new HashMap<>();
  }

  private final Run run;
  private final Findings findings;
  private final Map<Request, Errands> byCause = new HashMap<>();
  private final Map<TracedProcess, Unlinked> unlinked = new HashMap<>();

  RepeatedRequests(Run run, Findings findings) {
    this.run = run;
    this.findings = findings;
  }

  void began(Request request) {
    if (!request.socket().isClient()) {
      Unlinked process = unlinkedOf(request);
      // Which of several requests a thread works for is unknown, unless it has read one itself.
      finish(process, errands -> errands.inbound != null || request.protocol() != Protocol.HTTP);
      process.openInbound.add(request);
    }
  }

  void ended(Request request) {
    Unlinked process = unlinkedOf(request);
    if (!request.socket().isClient()) {
      process.openInbound.remove(request);
      report(byCause.remove(request));
      finish(process, errands -> errands.inbound == request);
    } else if (request.role() == Exchange.Role.WORK
        && request.isFinished()
        && request.isAnswered()) {
      Errands errands = errandsFor(request, process);
      if (errands != null) {
        add(request, errands);
      }
    }
  }

  /** A thread that writes to a client has done with a request, even one that is not on record. */
  void answered(Actor thread) {
    Unlinked process = unlinked.get(thread.process());
    if (process != null && !process.byThread.isEmpty()) {
      report(process.byThread.remove(thread.thread()));
    }
  }

  /** Reports those whose inbound requests are still open. */
  void report() {
    byCause.values().forEach(this::report);
    byCause.clear();
    unlinked.values().forEach(process -> finish(process, errands -> true));
  }

  private @Nullable Errands errandsFor(Request request, Unlinked process) {
    Request cause = request.cause();
    if (cause != null) {
      return process.openInbound.contains(cause)
          ? byCause.computeIfAbsent(cause, Errands::new)
          : null;
    }
    Errands known = process.byThread.get(request.thread());
    boolean older = request.socket().process().wasAttached();
    if (known == null && (process.openInbound.size() == 1 || older)) {
      known =
          new Errands(
              process.openInbound.size() == 1
                      && isHandedOver(process.openInbound.iterator().next(), request)
                  ? process.openInbound.iterator().next()
                  : null);
      process.byThread.put(request.thread(), known);
    }
    return known;
  }

  /** Whether another thread than its reader may work for the inbound request. */
  private boolean isHandedOver(Request inbound, Request outbound) {
    return !outbound.holdsItsThread()
        || run.requests.servedBy(inbound.socket().process(), inbound.thread()) != inbound;
  }

  private void add(Request request, Errands errands) {
    Habits.Kind kind = Habits.Kind.of(request);
    if (errands.kinds.size() >= MAX_KINDS && !errands.kinds.containsKey(kind)) {
      return;
    }
    Repeats repeats = errands.kinds.computeIfAbsent(kind, first -> new Repeats(request));
    // A batch is sent without waiting for its answers.
    if (request.beganTime() >= repeats.end) {
      repeats.count++;
      repeats.nanos += request.nanos();
    }
    repeats.end = request.answeredTime();
    repeats.located = request.hasStack() ? request : repeats.located;
    Request inbound = errands.inbound;
    Sighting handler =
        inbound == null || repeats.count < MANY
            ? null
            : run.waits.sightingOf(new Actor(inbound.socket().process(), inbound.thread()));
    if (handler != null
        && repeats.caller == null
        && !handler.stack().awaitedProtocols().isEmpty()) {
      repeats.caller = handler.stack();
    }
  }

  private void finish(Unlinked process, Predicate<Errands> over) {
    for (Iterator<Errands> all = process.byThread.values().iterator(); all.hasNext(); ) {
      Errands errands = all.next();
      if (over.test(errands)) {
        all.remove();
        report(errands);
      }
    }
  }

  private void report(@Nullable Errands errands) {
    if (errands != null) {
      errands.kinds.values().stream()
          .filter(repeats -> repeats.count >= MANY)
          .forEach(repeats -> report(errands.inbound, repeats));
    }
  }

  private void report(@Nullable Request inbound, Repeats repeats) {
    Request request = repeats.located;
    Stack stack = repeats.caller != null ? repeats.caller : Stack.of(request);
    Sighting handler =
        inbound != null
            ? run.waits.sightingOf(new Actor(inbound.socket().process(), inbound.thread()))
            : soleOlderHandlerOf(request);
    if (handler != null && !stack.hasLine() && !handler.parked() && handler.stack().isServing()) {
      stack = handler.stack();
      findings.silence(handler.actor());
    }
    // Peers that talk in a protocol of their own may well take many turns for each of another's.
    boolean serves =
        stack.isServing() || (inbound != null && inbound == request.cause() && inbound.isDecoded());
    if (!serves || !(repeats.first.isDecoded() || stack.isInLibrary())) {
      return;
    }
    Request named = repeats.first;
    String served =
        inbound == null
            ? "a request that is older than the trace"
            : inbound.isDecoded() ? '"' + inbound.shape() + '"' : inbound.name();
    String what = named.isDecoded() ? '"' + named.shape() + '"' : "a request";
    List<End> ends = new ArrayList<>(List.of(run.endOf(request)));
    if (inbound != null) {
      ends.add(run.endOf(inbound));
      findings.silence(inbound);
    }
    findings.add(
        Finding.Kind.REPEATED_REQUEST,
        request.socket().process().label()
            + " sent "
            + what
            + " to "
            + Words.peer(request.socket())
            + " "
            + Plural.count(repeats.count, "time")
            + stack.place("from")
            + ", to serve "
            + served
            + ".",
        List.of(
            "each waited for the one before, and their answers took "
                + Words.span(repeats.nanos)
                + " in all",
            "the first: " + named.quotedName()),
        named.beganTime(),
        ends,
        named);
  }

  /**
   * Where a client's own thread sends, the one that has been at a request since before the trace is
   * taken to ask.
   */
  private @Nullable Sighting soleOlderHandlerOf(Request request) {
    List<Sighting> handlers =
        run.waits.sightings().stream()
            .filter(
                seen ->
                    seen.actor().process() == request.socket().process()
                        && seen.work().isOlder()
                        && !seen.parked()
                        && seen.stack().isServing())
            .toList();
    return handlers.size() == 1 && !request.holdsItsThread() ? handlers.get(0) : null;
  }

  private Unlinked unlinkedOf(Request request) {
    return unlinked.computeIfAbsent(request.socket().process(), process -> new Unlinked());
  }
}
