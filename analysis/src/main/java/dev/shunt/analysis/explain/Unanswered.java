package dev.shunt.analysis.explain;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.analysis.request.Request;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Follows each stall to the last of its chain, which is the cause, and names those that wait for
 * that.
 */
final class Unanswered {
  /**
   * @param certain false if only their times suggest it
   */
  private record Link(Stall to, boolean certain) {}

  private final Standstill now;
  private final Habits habits;
  private final Findings findings;
  private final Pools pools;
  private final OverdueRequests overdue;
  private final List<Stall> stalls = new ArrayList<>();
  private final Map<Actor, Stall> outboundByThread = new HashMap<>();

  /** The stall behind which each pool is drained. */
  private final IdentityHashMap<Pools.Pool, Stall> holders = new IdentityHashMap<>();

  private final Map<Stall, Link> links = new HashMap<>();

  Unanswered(Standstill now, Habits habits, LastWords lastWords, Findings findings) {
    this.now = now;
    this.habits = habits;
    this.findings = findings;
    this.pools = new Pools(now);
    this.overdue = new OverdueRequests(now, habits, pools, findings);
    stalls.addAll(overdue.find());
    stalls.addAll(new UnseenRequests(now, lastWords, findings).find(overdue.unclaimed()));
    stalls.sort(Comparator.comparingLong(stall -> stall.since));
  }

  /** A multiplexed request is open no more once its client has cancelled it, as at a deadline. */
  static void findCancelled(Request request, End end, Habits habits, Findings findings) {
    if (request.status().equals("cancelled")
        && !request.isAnswered()
        && request.isWhole()
        && request.nanos() >= Moment.PATIENCE
        && (end.socket.isClient() || end.other == null)
        && (request.protocol() != Protocol.GRPC || habits.usuallyEnds(request))
        && request.nanos() >= habits.patienceWith(request)
        && !habits.mayWait(request)) {
      findings.add(
          Finding.Kind.UNANSWERED,
          Words.request(request)
              + ", and it was cancelled after "
              + Words.span(request.nanos())
              + " with no answer.",
          List.of(),
          request.askedTime(),
          List.of(end),
          request);
    }
  }

  void find() {
    for (Stall stall : stalls) {
      if (!stall.isInbound && stall.thread != null) {
        outboundByThread.putIfAbsent(stall.thread, stall);
      }
      Pools.Pool pool =
          stall.isInbound || stall.end == null ? null : pools.drainedBy(stall.end, stall.stack);
      if (pool != null) {
        holders.putIfAbsent(pool, stall);
      }
    }
    for (Pools.Pool pool : pools.drained()) {
      if (!holders.containsKey(pool)) {
        findHolderOf(pool);
      }
    }
    stalls.removeIf(this::waitsForAnotherFinding);
    stalls.forEach(this::link);
    Map<Stall, List<Stall>> followers = new LinkedHashMap<>();
    stalls.forEach(
        stall ->
            followers
                .computeIfAbsent(last(chainFrom(stall)), cause -> new ArrayList<>())
                .add(stall));
    followers.keySet().stream()
        .sorted(Comparator.comparingLong(cause -> cause.since))
        .forEach(cause -> report(cause, Objects.requireNonNull(followers.get(cause))));
  }

  /** A pool's connections may lie idle while the threads that have borrowed them wait elsewhere. */
  private void findHolderOf(Pools.Pool pool) {
    List<End> idle = Unclosed.idleConnectionsOf(pool, now);
    Set<Actor> users =
        idle.stream()
            .map(end -> end.lastSend)
            .filter(Objects::nonNull)
            .map(Call::actor)
            .collect(Collectors.toSet());
    Stall holder =
        stalls.stream()
            .filter(stall -> !stall.isInbound && stall.process == pool.process())
            .filter(
                stall ->
                    users.isEmpty()
                        ? !idle.isEmpty() && stall.stack.isWithin(pool.waiters().get(0).stack())
                        : users.contains(stall.thread))
            .findFirst()
            .orElse(null);
    if (holder != null) {
      holders.put(pool, holder);
    } else {
      Unclosed.report(pool, idle, now, findings);
    }
  }

  private boolean waitsForAnotherFinding(Stall stall) {
    Stall served = overdue.atServer(stall);
    return served != null
        && ((served.request != null && findings.explains(served.request))
            || (served.thread != null
                && now.lockChain(served.thread).stream().anyMatch(findings::explains)));
  }

  private void link(Stall stall) {
    Stall served = overdue.atServer(stall);
    if (served == null) {
      return;
    }
    for (Actor thread : served.thread == null ? List.<Actor>of() : now.lockChain(served.thread)) {
      Stall next = outboundByThread.get(thread);
      next = next != null ? next : holders.get(pools.awaitedBy(thread));
      if (next != null && next != stall) {
        links.put(stall, new Link(next, true));
        return;
      }
    }
    Sighting handler = now.sightingOf(served.thread);
    if (handler == null || handler.awaitsAnswer()) {
      stalls.stream()
          .filter(
              next ->
                  !next.isInbound
                      && next.process == served.process
                      && next.since > stall.since
                      && (next.request == null || next.request.cause() == null))
          .findFirst()
          .ifPresent(next -> links.put(stall, new Link(next, false)));
    }
  }

  /** A cycle ends before it comes round. */
  private List<Stall> chainFrom(Stall start) {
    Set<Stall> chain = new LinkedHashSet<>();
    for (Stall next = start; next != null && chain.add(next); ) {
      Link link = links.get(next);
      next = link == null ? null : link.to;
    }
    return List.copyOf(chain);
  }

  /**
   * @param followers the stalls whose chains end in the cause, the oldest first
   */
  private void report(Stall cause, List<Stall> followers) {
    List<String> evidence = new ArrayList<>();
    Pools.Pool pool =
        holders.entrySet().stream()
            .filter(held -> held.getValue() == cause)
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(null);
    if (pool != null) {
      evidence.addAll(pool.places());
    }
    List<Stall> chain =
        new ArrayList<>(
            followers.stream()
                .map(this::chainFrom)
                .max(Comparator.comparingInt(List::size))
                .orElseThrow());
    Stall inbound = chain.get(0).isInbound ? null : overdue.causeOf(chain.get(0));
    if (inbound != null) {
      chain.add(0, inbound);
    }
    addChain(chain, evidence);
    long others = followers.stream().filter(stall -> !chain.contains(stall)).count();
    if (others > 0) {
      evidence.add("it also holds up " + Plural.count(others, "other request"));
    }
    addCircumstances(cause, evidence);
    String usual = "";
    Request request = cause.request;
    if (request != null
        && !request.isAnswered()
        && habits.history(request).count() >= Habits.HISTORY) {
      usual = ", where answers usually begin in " + Words.span(habits.history(request).median());
      evidence.add(Words.history(habits.history(request)));
    }
    List<End> ends =
        Stream.concat(Stream.of(cause), chain.stream())
            .map(stall -> stall.end)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    findings.add(
        Finding.Kind.UNANSWERED,
        cause.subject(),
        cause.subject()
            + ", and "
            + cause.state()
            + usual
            + "."
            + (pool == null ? "" : " Behind it, " + pool.demand() + "."),
        evidence,
        cause.since,
        ends,
        request);
    for (Stall stall : followers) {
      if (stall.thread != null) {
        findings.silence(stall.thread);
      }
      if (stall.end != null) {
        findings.silence(stall.end);
      }
    }
  }

  private void addChain(List<Stall> chain, List<String> evidence) {
    for (int i = 0; chain.size() > 1 && i < chain.size(); i++) {
      Link link = i == 0 ? null : links.get(chain.get(i - 1));
      evidence.add(
          "wait "
              + (i + 1)
              + " of "
              + chain.size()
              + (link != null && !link.certain ? ", probably: " : ": ")
              + chain.get(i).subject()
              + ", and "
              + chain.get(i).state());
    }
  }

  private void addCircumstances(Stall cause, List<String> evidence) {
    End end = cause.end;
    Stall served = overdue.atServer(cause);
    if (!cause.isInbound) {
      Wait wait = end == null ? null : now.input(end);
      if (wait != null && (wait.style() != Wait.Style.WATCHING || cause.thread == null)) {
        evidence.add(Words.waiting(wait, end));
      } else if (wait == null && end != null && end.lastRead != null && cause.request != null) {
        evidence.add(
            "it has stopped waiting: " + Words.did(end.close != null ? end.close : end.lastRead));
      }
      if (cause.thread != null && (wait == null ? cause.request == null : !wait.holdsThread())) {
        evidence.addAll(now.whereIs(cause.thread));
      }
    }
    if (served != null) {
      List<String> where = served.thread == null ? List.of() : now.whereIs(served.thread);
      evidence.addAll(
          !where.isEmpty()
              ? where
              : List.of(
                  served.thread == null
                      ? "the request was read in full, and no thread is seen to be at work on it"
                      : served.thread
                          + " read the request, and has been outside any socket since"));
    } else if (end != null && (end.other == null || !end.other.isOnRecord())) {
      evidence.add(
          end.queues().unsent() > 0
              ? "the server's host has not acknowledged the last "
                  + Words.bytes(end.queues().unsent())
              : end.queues().peerUnread() > 0
                  ? "the server has not read the last " + Words.bytes(end.queues().peerUnread())
                  : "the server is not traced, so what it does meanwhile is unknown");
    }
    if (cause.request == null) {
      evidence.add(
          !cause.isOlder
              ? "its request cannot be told from the connection's other bytes"
              : cause.isInbound || !cause.stack.isServing()
                  ? "its request is older than the trace"
                  : "its request is older than the trace, as is the inbound one that it serves from "
                      + cause.stack.entry());
    }
  }

  private static Stall last(List<Stall> chain) {
    return chain.get(chain.size() - 1);
  }
}
