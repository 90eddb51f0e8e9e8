package dev.shunt.analysis.explain;

import dev.shunt.analysis.request.Request;
import java.util.ArrayList;
import java.util.List;

/** Finds a write that has long had no room, where the end that should read is not on record. */
final class BlockedWrites {
  private BlockedWrites() {}

  static void find(Standstill now, Findings findings) {
    for (End end : now.ends) {
      Wait wait = now.output(end);
      if (wait == null
          || !end.isOpen()
          || findings.explains(end)
          || (end.other != null && end.other.isOnRecord())
          || end.socket.sent().bytes() > end.sent + wait.length()) {
        continue;
      }
      End.Queues queues = end.queues();
      long since = Math.max(wait.since(), End.timeOf(end.lastSend));
      long age = now.age(end.process(), since);
      boolean mutual = queues.unread() > 0 && now.input(end) == null;
      if (queues.unsent() > 0 && age >= (mutual ? Moment.PATIENCE : Habits.LONG)) {
        report(end, wait, since, mutual, now, findings);
      }
    }
  }

  private static void report(
      End end, Wait wait, long since, boolean mutual, Standstill now, Findings findings) {
    End.Queues queues = end.queues();
    Request request = now.run.conversationOf(end).latest();
    Stack stack = now.stackOf(wait);
    List<String> evidence = new ArrayList<>(List.of(Words.waiting(wait, end)));
    evidence.add(
        "the kernel holds " + Words.bytes(queues.unsent()) + " that the peer has not taken");
    if (request != null) {
      evidence.add("the latest request is " + request.quotedName());
    }
    if (mutual) {
      evidence.add(
          "a peer that is itself blocked in a write reads no more until that input is read");
    }
    findings.add(
        Finding.Kind.BLOCKED_WRITE,
        wait.actor()
            + " has been unable to write to "
            + Words.peer(end.socket)
            + " for "
            + (wait.style() == Wait.Style.FOUND_BLOCKED ? "at least " : "")
            + Words.span(now.age(end.process(), since))
            + (stack.hasLine() ? stack : end.sendersStack()).place("in")
            + (mutual
                ? ", while " + Words.bytes(queues.unread()) + " of its input wait unread."
                : "."),
        evidence,
        since,
        List.of(end),
        request);
    findings.silence(wait.actor());
  }
}
