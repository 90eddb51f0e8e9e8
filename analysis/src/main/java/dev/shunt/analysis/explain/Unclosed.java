package dev.shunt.analysis.explain;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.protocol.Exchange;
import dev.shunt.analysis.request.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds connections that the program has done with, and has neither closed nor given back. */
final class Unclosed {
  /** Without a thread that waits for them, fewer may be kept on purpose. */
  private static final int MANY = 10;

  private Unclosed() {}

  /** All of the pool's connections if none is in use; otherwise none. */
  static List<End> idleConnectionsOf(Pools.Pool pool, Standstill now) {
    List<End> clients =
        now.ends.stream()
            .filter(end -> end.process() == pool.process() && end.isOpen() && end.socket.isClient())
            .toList();
    List<End> own = clients.stream().filter(pool::owns).toList();
    if (own.isEmpty()) {
      // They are older than the trace, so the peer with the most is taken to be the pool's.
      own =
          byPeer(
                  clients.stream()
                      .filter(
                          end -> end.isUntouched() && isIdle(end, now) && now.input(end) == null))
              .stream()
              .max(Comparator.comparingInt(List::size))
              .orElse(List.of());
    }
    return own.stream().allMatch(end -> isIdle(end, now)) ? own : List.of();
  }

  static void report(Pools.Pool pool, List<End> idle, Standstill now, Findings findings) {
    if (!idle.isEmpty() && idle.stream().noneMatch(findings::explains)) {
      report(
          idle,
          "that are neither in use nor given back to their pool",
          " Now " + pool.demand() + ".",
          pool.places(),
          now,
          findings);
      pool.waiters().forEach(seen -> findings.silence(seen.actor()));
    }
  }

  /** Finds those that pile up where no pool sets a limit. */
  static void find(Standstill now, Findings findings) {
    for (List<End> same : byPeer(now.ends.stream().filter(End::isOpen))) {
      long lastDialled =
          same.stream().mapToLong(end -> End.timeOf(end.connect)).max().orElseThrow();
      List<End> left =
          same.size() < MANY
              ? List.of()
              : same.stream()
                  .filter(end -> !findings.explains(end) && isLeftBehind(end, lastDialled, now))
                  .toList();
      if (left.size() >= MANY) {
        report(left, "that it has never closed", "", List.of(), now, findings);
      }
    }
  }

  /**
   * A pool would have used it again in place of dialling, and a server closes when its client has.
   */
  private static boolean isLeftBehind(End end, long lastDialled, Standstill now) {
    End.Queues queues = end.queues();
    boolean peerHasClosed = queues.peerHasClosed() || end.isAtEndOfStream();
    if (!isIdle(end, now) || now.input(end) != null) {
      return false;
    }
    if (!end.socket.isClient()) {
      return peerHasClosed
          && now.run.conversationOf(end).open().isEmpty()
          && now.age(end.process(), Math.max(queues.time(), End.timeOf(end.lastRead)))
              >= Habits.LONG;
    }
    Request latest = now.run.conversationOf(end).latest();
    return (peerHasClosed || queues.unread() > 0)
        && latest != null
        && latest.role() == Exchange.Role.WORK
        && end.lastProgress() < lastDialled;
  }

  private static boolean isIdle(End end, Standstill now) {
    Wait reader = now.input(end);
    return now.age(end.process(), end.lastProgress()) >= Moment.PATIENCE
        && (reader == null || !reader.holdsThread())
        && now.output(end) == null;
  }

  private static Collection<List<End>> byPeer(Stream<End> ends) {
    return ends.collect(
            Collectors.groupingBy(
                end ->
                    List.of(
                        end.process(),
                        end.socket.isClient(),
                        end.socket.isClient() ? end.socket.peer() : end.socket.local()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }

  private static void report(
      List<End> ends,
      String state,
      String demand,
      List<String> waiters,
      Standstill now,
      Findings findings) {
    Map<String, List<End>> byLine =
        ends.stream()
            .collect(
                Collectors.groupingBy(Unclosed::lastUse, LinkedHashMap::new, Collectors.toList()));
    List<End> most =
        byLine.values().stream().max(Comparator.comparingInt(List::size)).orElseThrow();
    End first = most.get(0);
    Request request = now.run.conversationOf(first).latest();
    List<String> evidence = new ArrayList<>(waiters);
    if (request != null) {
      evidence.add(
          "the last request on "
              + first.label()
              + " was "
              + request.quotedName()
              + (request.status().isEmpty() ? "" : ", with the status " + request.status()));
    }
    long lost =
        ends.stream().filter(end -> end.queues().peerHasClosed() || end.isAtEndOfStream()).count();
    long unread = ends.stream().filter(end -> end.queues().unread() > 0).count();
    if (lost > 0) {
      evidence.add("the peer has closed " + lost + " of them");
    }
    if (unread > 0) {
      evidence.add("input lies unread on " + unread + " of them");
    }
    String users =
        first.isUntouched()
            ? "they were last used before tracing began"
            : lastUse(first).isEmpty()
                ? "no line of the user's is on record for them"
                : (most.size() == ends.size() ? "they" : most.size() + " of them")
                    + " were"
                    + lastUse(first).substring(1);
    findings.add(
        Finding.Kind.UNCLOSED,
        first.owner()
            + " has "
            + Plural.count(ends.size(), "connection")
            + (first.socket.isClient()
                ? " to " + first.socket.peer()
                : " from clients of " + first.socket.local())
            + " "
            + state
            + "; "
            + users
            + "."
            + demand,
        evidence,
        first.lastProgress(),
        Stream.concat(Stream.of(first), ends.stream().filter(end -> end != first)).toList(),
        request);
  }

  private static String lastUse(End end) {
    String sent = end.sendersStack().place("last used in");
    return sent.isEmpty() ? new Stack(end.process(), end.socket.stack()).place("opened in") : sent;
  }
}
