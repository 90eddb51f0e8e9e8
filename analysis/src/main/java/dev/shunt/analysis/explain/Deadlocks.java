package dev.shunt.analysis.explain;

import dev.shunt.analysis.explain.Wait.For;
import dev.shunt.analysis.model.TracedSocket.Role;
import dev.shunt.analysis.request.Conversation;
import dev.shunt.analysis.request.Request;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds waits that wait for each other. An idle connection has a reader at both ends too, so a
 * deadlock needs more: the thread that would have to act is itself the one that waits.
 */
final class Deadlocks {
  /**
   * A wait on {@code end} that only {@code awaited} can finish.
   *
   * @param proven false if that thread is only the likeliest
   */
  private record Link(Wait blocked, End end, Actor awaited, boolean proven) {}

  private final Standstill now;
  private final Habits habits;
  private final Findings findings;

  Deadlocks(Standstill now, Habits habits, Findings findings) {
    this.habits = habits;
    this.now = now;
    this.findings = findings;
  }

  void find() {
    for (End end : now.ends) {
      End other = end.other;
      if (other != null && !findings.explains(end) && now.isSteady(end)) {
        findBothReading(end, other);
        findBothWriting(end, other);
      }
    }
    Set<Actor> visited = new HashSet<>();
    for (Wait wait : now.threadWaits()) {
      findCycleFrom(wait.actor(), visited);
    }
    now.sightings().forEach(this::findLockCycle);
  }

  private void findLockCycle(Sighting start) {
    List<Actor> chain = now.lockChain(start.actor());
    Sighting last = now.sightingOf(chain.get(chain.size() - 1));
    if (last != null
        && start.actor().equals(last.owner())
        && !findings.explains(start.actor())
        && now.age(start) >= Moment.PATIENCE) {
      chain.forEach(findings::silence);
      findings.add(
          Finding.Kind.DEADLOCK,
          chain.size()
              + " threads of "
              + start.actor().process().label()
              + " wait for each other's locks.",
          now.whereIs(start.actor()),
          start.since(),
          List.of());
    }
  }

  private void findBothReading(End end, End other) {
    Wait wait = now.input(end);
    Wait otherWait = now.input(other);
    if (wait == null || otherWait == null || !now.starves(end) || !now.starves(other)) {
      return;
    }
    boolean silenced = silences(wait, end) && isKnownSpeaker(end, wait.actor());
    boolean neverAnswers =
        silences(otherWait, other) || (otherWait.holdsThread() && now.run.isStill(other.process()));
    if (!neverAnswers || !(silenced || awaitsThroughItsReader(end, wait))) {
      return;
    }
    List<String> evidence = new ArrayList<>();
    evidence.add(Words.waiting(wait, end));
    evidence.add(Words.waiting(otherWait, other));
    Call last =
        End.timeOf(end.lastSend) > End.timeOf(other.lastSend) ? end.lastSend : other.lastSend;
    evidence.add(
        last == null
            ? "neither has sent a byte" + (end.isCounted() ? "" : " since tracing began")
            : "the last bytes were read, and nothing followed: " + Words.did(last));
    Request request = now.run.conversationOf(end.socket.isClient() ? end : other).awaited();
    if (request != null) {
      evidence.add(Words.request(request) + ", and has had no answer");
    }
    if (last != null) {
      evidence.add(Words.totals(end));
    }
    findings.add(
        Finding.Kind.DEADLOCK,
        both(end, other) + " wait to read from " + end.label() + ", so neither will write.",
        evidence,
        Math.max(wait.since(), otherWait.since()),
        List.of(end),
        request);
  }

  /** Whether one thread has sent a request, and another reads for an answer that is due. */
  private boolean awaitsThroughItsReader(End end, Wait wait) {
    Conversation conversation = now.run.conversationOf(end);
    Request request = conversation.awaited();
    if (request == null
        || !end.socket.isClient()
        || !wait.holdsThread()
        || !now.isStuck(end, request.askedTime())) {
      return false;
    }
    boolean nothingElseCanHappen =
        now.run.isStill(end.process())
            && conversation.isRegular()
            && (conversation.answered() > 0 || request.calls() <= 1);
    return (conversation.isUsual(request) || nothingElseCanHappen) && !habits.mayWait(request);
  }

  private void findBothWriting(End end, End other) {
    Wait wait = now.output(end);
    Wait otherWait = now.output(other);
    if (wait == null
        || otherWait == null
        || !now.chokes(end)
        || !now.chokes(other)
        || !deafens(wait, end)
        || !deafens(otherWait, other)) {
      return;
    }
    findings.add(
        Finding.Kind.DEADLOCK,
        (both(end, other) + " wait to write to " + end.label())
            + ", whose buffers are full because neither reads.",
        List.of(
            Words.waiting(wait, end) + now.stackOf(wait).place("in"),
            Words.waiting(otherWait, other) + now.stackOf(otherWait).place("in"),
            Words.totals(end),
            Words.totals(other)),
        Math.max(wait.since(), otherWait.since()),
        List.of(end));
  }

  private static String both(End end, End other) {
    return end.process() == other.process()
        ? "Both ends, in " + end.owner() + ","
        : end.owner() + " and " + other.owner() + " both";
  }

  /** Whether this wait for input keeps the end from writing. */
  private boolean silences(Wait wait, End end) {
    return wait.holdsThread() && wait.actor().equals(speakerOf(end));
  }

  /** Whether this wait for room keeps the end from reading. */
  private boolean deafens(Wait wait, End end) {
    return !end.hasOwnReader
        || now.run.isStill(end.process())
        || (end.lastRead != null && end.lastRead.actor().equals(wait.actor()));
  }

  /** The thread that is expected to write next. */
  private @Nullable Actor speakerOf(End end) {
    if (end.hasOwnReader) {
      return null;
    }
    if (end.lastSend != null) {
      return end.lastSend.actor();
    }
    if (end.socket.role() == Role.DIALLED) {
      return end.opener;
    }
    Wait reader = now.input(end);
    return reader != null
        ? reader.actor()
        : end.lastRead != null ? end.lastRead.actor() : end.opener;
  }

  /** A server's thread always waits like this when idle, and so may a thread that only reads. */
  private static boolean isKnownSpeaker(End end, Actor actor) {
    return end.lastSend != null
        || end.socket.role() == Role.DIALLED
        || (end.socket.role() == Role.FOUND && actor.isMain());
  }

  private void findCycleFrom(Actor start, Set<Actor> visited) {
    List<Link> path = new ArrayList<>();
    Actor actor = start;
    while (visited.add(actor)) {
      Link link = linkOf(actor);
      if (link == null) {
        return;
      }
      path.add(link);
      actor = link.awaited();
    }
    for (int i = 0; i < path.size(); i++) {
      if (path.get(i).blocked().actor().equals(actor)) {
        report(path.subList(i, path.size()));
      }
    }
  }

  private @Nullable Link linkOf(Actor actor) {
    Wait wait = now.soleWaitOf(actor);
    End end = wait == null ? null : now.endOf(wait);
    if (wait == null
        || end == null
        || !wait.holdsThread()
        || findings.explains(end)
        || !now.isSteady(end)) {
      return null;
    }
    boolean reads = wait.what() == For.INPUT;
    if (!(reads ? now.starves(end) : now.chokes(end))) {
      return null;
    }
    End other = end.other;
    if (other == null) {
      End listener = now.run.neglectfulListener(end);
      return listener == null || listener.opener == null || now.input(listener) != null
          ? null
          : new Link(wait, end, listener.opener, false);
    }
    Actor awaited = !reads && other.lastRead != null ? other.lastRead.actor() : speakerOf(other);
    return awaited == null
        ? null
        : new Link(wait, end, awaited, isKnownSpeaker(other, awaited) || other.lastRead != null);
  }

  private void report(List<Link> cycle) {
    List<End> ends = cycle.stream().map(Link::end).toList();
    boolean oneConnection = cycle.size() == 2 && ends.get(0).other == ends.get(1);
    boolean guessed = cycle.stream().noneMatch(Link::proven);
    if (oneConnection || (guessed && !cycle.stream().allMatch(this::isBeyondDoubt))) {
      return;
    }
    List<String> evidence = new ArrayList<>();
    cycle.forEach(link -> evidence.add(Words.waiting(link.blocked(), link.end())));
    cycle.forEach(link -> evidence.add(Words.totals(link.end())));
    findings.add(
        Finding.Kind.DEADLOCK,
        (cycle.size() == 1 ? "A thread waits for itself: " : "The waits form a cycle: ")
            + cycle.stream().map(Deadlocks::step).collect(Collectors.joining("; "))
            + ".",
        evidence,
        cycle.stream().mapToLong(link -> link.blocked().since()).max().orElseThrow(),
        ends);
  }

  /** Within one process, a socket may just have been handed to a thread that has yet to use it. */
  private boolean isBeyondDoubt(Link link) {
    return link.blocked().holdsThread()
        && link.awaited().process() != link.end().process()
        && now.isStuck(link.end(), link.blocked().since());
  }

  private static String step(Link link) {
    End end = link.end();
    String action =
        end.other == null ? "accept " : link.blocked().what() == For.INPUT ? "write to " : "read ";
    return end.owner()
        + (" waits for " + link.awaited().process().label() + " to " + action + end.label());
  }
}
