package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedProcess.Ending;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds calls that failed with a reset, and what the other end did to cause it. */
final class Resets {
  private Resets() {}

  static void find(Standstill now, Findings findings) {
    Run run = now.run;
    for (End victim : now.ends) {
      Call failure = victim.reset;
      if (failure == null
          || findings.explains(victim)
          || endsTls(victim, failure)
          || (!victim.socket.isClient() && Parting.isBetweenRequests(run, victim))) {
        continue;
      }
      End culprit = victim.other;
      if (culprit != null && (culprit.wasProbe() || Parting.cancelled(run, culprit))) {
        continue;
      }
      List<String> evidence = new ArrayList<>();
      String sentence;
      if (culprit == null) {
        End listener = run.neglectfulListener(victim);
        sentence =
            (victim.owner() + " saw " + victim.label() + " reset by ")
                + (listener != null && victim.received == 0
                    ? listener.owner() + ", which stopped listening before it had accepted it."
                    : victim.socket.peer() + ", which is not in the trace.");
      } else {
        sentence = blame(culprit, victim, failure);
        addLastCalls(evidence, culprit, victim);
      }
      evidence.add(Words.did(failure));
      evidence.add(Words.totals(victim));
      findings.add(Finding.Kind.RESET, sentence, evidence, failure.time(), List.of(victim));
    }
  }

  /** Closing alerts that cross a close are answered with a reset, which TLS libraries ignore. */
  private static boolean endsTls(End victim, Call failure) {
    End other = victim.other;
    return victim.socket.speaksTls()
        && victim.close != null
        && (failure.type().writes()
            ? failure.length() <= Parting.FAREWELL_BYTES
                && (other == null || other.unread() <= Parting.FAREWELL_BYTES)
            : victim.outputShut);
  }

  private static String blame(End culprit, End victim, Call failure) {
    String start = culprit.owner() + " caused the reset that " + victim.owner() + " saw on ";
    start += victim.label() + ": it ";
    String unread =
        culprit.unread() > 0 ? " with " + Words.bytes(culprit.unread()) + " unread" : "";
    Call close = culprit.close;
    if (close != null && close.time() <= failure.time()) {
      if (culprit.lingersZero) {
        return start + "closed with SO_LINGER set to 0.";
      }
      if (gaveUpMidway(culprit, victim)) {
        return start
            + "closed after a read that would have blocked, in the middle of what "
            + (victim.owner() + " was sending.");
      }
      return !culprit.closedBeforeTheWrite() && !unread.isEmpty()
          ? start + "closed" + unread + "."
          : start + "closed, and " + victim.owner() + " went on writing.";
    }
    if (culprit.process().lastTime() <= failure.time()) {
      if (culprit.process().ending() == Ending.KILLED) {
        return start + "was killed" + unread + ".";
      }
      if (culprit.process().ending() == Ending.EXITED) {
        return start + "exited" + unread + ".";
      }
    }
    return (victim.owner() + " saw " + victim.label() + " reset, but no recorded call of ")
        + (culprit.owner() + " caused it.");
  }

  private static boolean gaveUpMidway(End closer, End sender) {
    return closer.stoppedMidway()
        && (closer.unread() > 0 || (sender.reset != null && sender.reset.type().writes()));
  }

  private static void addLastCalls(List<String> evidence, End culprit, End victim) {
    List<Call> calls = new ArrayList<>();
    for (Call call :
        new Call[] {culprit.lastReceipt, culprit.lastRead, victim.firstUnreadSend, culprit.close}) {
      if (call != null) {
        calls.add(call);
      }
    }
    calls.sort(Comparator.comparingLong(Call::time));
    calls.forEach(call -> evidence.add(Words.did(call)));
  }
}
