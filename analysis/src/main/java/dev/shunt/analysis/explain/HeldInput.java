package dev.shunt.analysis.explain;

import dev.shunt.analysis.request.Request;
import java.util.ArrayList;
import java.util.List;

/** Finds input that lies in the kernel because the thread that would read it is held elsewhere. */
final class HeldInput {
  private static final int WAITERS_SHOWN = 4;

  private HeldInput() {}

  static void findHeldLoops(Standstill now, Findings findings) {
    for (Sighting loop : now.sightings()) {
      long age = now.age(loop.actor().process(), loop.work().since());
      if (loop.stack().holdsEventLoop()
          && age >= Moment.PATIENCE
          && !findings.explains(loop.actor())) {
        List<End> own =
            now.ends.stream()
                .filter(
                    end ->
                        end.process() == loop.actor().process()
                            && end.isOpen()
                            && mayBelongTo(end, loop.actor(), now))
                .toList();
        List<End> unread = own.stream().filter(end -> unreadOn(end, now, findings) > 0).toList();
        // With no input, what other threads have given it to send may still wait.
        List<End> held =
            unread.isEmpty() && (age >= Habits.LONG || loop.isOlder())
                ? own.stream().filter(end -> !findings.explains(end)).limit(1).toList()
                : unread;
        held.forEach(end -> report(end, loop, age, now, findings));
      }
    }
  }

  /** A server whose workers are all taken reads no further request. */
  static void findNeglected(Standstill now, Findings findings) {
    for (End end : now.ends) {
      End.Queues queues = end.queues();
      long age = now.age(end.process(), queues.time());
      if (end.other == null
          && !end.socket.isClient()
          && unreadOn(end, now, findings) > 0
          && !queues.peerHasClosed()
          && age >= Habits.LONG
          && now.output(end) == null
          && now.run.conversationOf(end).open().isEmpty()) {
        Actor user =
            end.selector != null
                ? end.selector.user
                : end.lastRead != null ? end.lastRead.actor() : null;
        findings.add(
            Finding.Kind.UNREAD_BYTES,
            end.owner()
                + " has left "
                + Words.bytes(queues.unread())
                + " from "
                + Words.peer(end.socket)
                + " unread for at least "
                + Words.span(age)
                + ".",
            user == null ? List.of() : now.whereIs(user),
            queues.time(),
            List.of(end));
      }
    }
  }

  private static long unreadOn(End end, Standstill now, Findings findings) {
    return end.isOpen()
            && !findings.explains(end)
            && now.input(end) == null
            && !end.receivesMoreLater()
        ? Math.max(end.unread(), end.queues().unread())
        : 0;
  }

  /** A loop that was held before an attach has made no call to show its sockets. */
  private static boolean mayBelongTo(End end, Actor loop, Standstill now) {
    if (end.selector != null && end.selector.user != null) {
      return loop.equals(end.selector.user);
    }
    return end.lastRead != null
        ? loop.equals(end.lastRead.actor())
        : end.isUntouched() && now.select(end) == null && !end.queues().peerHasClosed();
  }

  private static void report(End end, Sighting loop, long age, Standstill now, Findings findings) {
    Request request = end.socket.isClient() ? now.run.conversationOf(end).awaited() : null;
    String what =
        request != null
            ? "the answer to " + request.quotedName()
            : end.socket.isClient() ? "an answer" : "a request";
    long unread = unreadOn(end, now, findings);
    List<String> evidence = new ArrayList<>(now.whereIs(loop.actor()));
    for (Sighting seen : now.sightings()) {
      if (!seen.actor().equals(loop.actor())
          && seen.actor().process() == end.process()
          && seen.awaitsAnswer()) {
        findings.silence(seen.actor());
        if (evidence.size() < WAITERS_SHOWN) {
          evidence.add("this may hold up another thread: " + seen);
        }
      }
    }
    findings.add(
        Finding.Kind.UNREAD_BYTES,
        loop.actor()
            + " is an event loop, and has been held for "
            + (loop.work().isOlder() ? "at least " : "")
            + Words.span(age)
            + loop.stack().place("in")
            + (unread == 0
                ? ", so nothing is read from or sent to " + Words.peer(end.socket) + "."
                : ", so "
                    + what
                    + " from "
                    + Words.peer(end.socket)
                    + " lies unread ("
                    + Words.bytes(unread)
                    + ")."),
        evidence,
        loop.work().since(),
        List.of(end),
        request);
    findings.silence(loop.actor());
  }
}
