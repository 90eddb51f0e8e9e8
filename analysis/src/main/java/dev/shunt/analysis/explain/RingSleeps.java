package dev.shunt.analysis.explain;

import java.util.ArrayList;
import java.util.List;

/** Finds a reader that sleeps although its next bytes are in the ring, which the gate forbids. */
final class RingSleeps {
  private RingSleeps() {}

  static void find(Standstill now, Findings findings) {
    for (End end : now.ends) {
      Wait wait = now.input(end);
      if (wait == null || wait.asleepSince() == Wait.AWAKE || findings.explains(end)) {
        continue;
      }
      End other = end.other;
      End.Gate gate = end.gate;
      boolean leftOpen = gate != null && wasLeftOpen(gate, end);
      long inRing =
          Math.max(
              other != null && end.isCounted() ? other.sentOnRing - end.receivedOnRing : 0,
              gate != null && leftOpen ? gate.tail() - gate.head() : 0);
      long since = Math.max(wait.asleepSince(), other == null ? 0 : End.timeOf(other.lastSend));
      // Without the gate's word for it, the reader may be spinning and about to see the bytes.
      boolean overslept =
          now.moment.lastSignOfLife(end.process()) - since >= Moment.PATIENCE
              && inRing == end.unread();
      if (inRing > 0 && (overslept || (leftOpen && now.isSteady(end)))) {
        findings.add(
            Finding.Kind.RING_SLEEP,
            (end.owner() + " sleeps with " + Words.bytes(inRing) + " in the ring of " + end.label())
                + ". This is Shunt's own fault, not the application's.",
            evidence(end, wait),
            since,
            List.of(end));
      }
    }
  }

  /** TCP bytes that are due will wake the sleeper, so only then may the gate stay open. */
  private static boolean wasLeftOpen(End.Gate gate, End end) {
    return gate.tcpDue() == 0
        && gate.head() == end.receivedOnRing
        && (gate.tail() > gate.head() || List.of("INVITED", "OPEN").contains(gate.state()));
  }

  private static List<String> evidence(End end, Wait wait) {
    List<String> lines = new ArrayList<>(List.of(Words.waiting(wait, end)));
    End.Gate gate = end.gate;
    if (gate != null) {
      lines.add(
          ("at " + Words.seconds(gate.time()) + ", it went to sleep with the gate " + gate.state())
              + (", tail " + gate.tail() + ", head " + gate.head()));
    }
    End other = end.other;
    if (other != null && other.lastSend != null) {
      lines.add(Words.did(other.lastSend));
      lines.add(
          (other.owner() + " has put " + Words.bytes(other.sentOnRing) + " in the ring, and ")
              + (end.owner() + " has taken " + Words.bytes(end.receivedOnRing)));
    }
    lines.add("pair=never avoids the ring; please report this with the trace");
    return lines;
  }
}
