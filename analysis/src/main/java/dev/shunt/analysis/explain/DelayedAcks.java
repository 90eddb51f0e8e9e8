package dev.shunt.analysis.explain;

import dev.shunt.analysis.request.Conversation;
import dev.shunt.analysis.request.Peer;
import dev.shunt.analysis.request.Request;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds messages that wait for a delayed acknowledgement. Without TCP_NODELAY a second small write
 * is held until the first is acknowledged, and Linux delays that by 40 ms if it has nothing to say.
 */
final class DelayedAcks {
  private static final long LEAST = 37_000_000;
  private static final long MOST = 55_000_000;
  private static final int MIN_HITS = 8;

  /**
   * @param sends whether the process is the one whose writes are held
   */
  private record Party(Peer peer, boolean sends) {}

  /** Of the messages that took several calls. */
  private static final class Tally {
    long messages;
    long hits;
    @Nullable End end;
    @Nullable Request request;
    long time;
    long nanos;
    boolean hasLine;
  }

  private final Run run;
  private final Map<Party, Tally> tallies = new LinkedHashMap<>();

  DelayedAcks(Run run) {
    this.run = run;
  }

  /** Takes a socket's record before the run does. */
  void accept(TraceRecord record, End end) {
    if (record.phase != TraceRecord.Phase.RETURN
        || record.result <= 0
        || !record.type.reads()
        || record.value(Values.IO_RING_BYTES) > 0
        || end.socket.connection() == null) {
      return;
    }
    End sender = end.other;
    if (end.streak > 1 && sender == null && !end.noDelay) {
      note(end, true, record.time, record.time - End.timeOf(end.lastSend), true);
    } else if (end.streak < 0
        && !end.hasPausedInTurn
        && end.sent > 0
        && (sender == null || !sender.noDelay)) {
      // Of a message's reads, only one that had to wait tells anything.
      long gap = record.time - End.timeOf(end.lastReceipt);
      if (gap >= LEAST / 4) {
        end.hasPausedInTurn = true;
        note(
            end,
            false,
            record.time,
            gap,
            sender == null || record.time - End.timeOf(sender.lastSend) >= LEAST / 2);
      }
    }
  }

  void report(Findings findings) {
    tallies.forEach(
        (party, tally) -> {
          if (tally.end != null && tally.hits >= MIN_HITS && 2 * tally.hits >= tally.messages) {
            report(party.sends, tally, tally.end, findings);
          }
        });
  }

  private void note(End end, boolean sends, long time, long gap, boolean wasHeld) {
    Conversation conversation = run.conversationOf(end);
    Tally tally =
        tallies.computeIfAbsent(new Party(conversation.peer(), sends), party -> new Tally());
    tally.messages++;
    if (wasHeld && gap >= LEAST && gap <= MOST) {
      tally.hits++;
      tally.nanos += gap;
      End writer = sends || end.other == null ? end : end.other;
      if (tally.end == null || (!tally.hasLine && writer.sendersStack().hasLine())) {
        tally.end = end;
        tally.request = conversation.latest();
        tally.time = time - gap;
        tally.hasLine = writer.sendersStack().hasLine();
      }
    }
  }

  private static void report(boolean sends, Tally tally, End end, Findings findings) {
    End writer = sends ? end : end.other;
    String who =
        writer != null
            ? writer.owner()
            : end.socket.isClient() ? "the server at " + end.socket.peer() : "the client";
    String what = sends == end.socket.isClient() ? "requests" : "answers";
    List<String> evidence = new ArrayList<>();
    evidence.add(
        tally.hits
            + " of "
            + tally.messages
            + " such messages waited, for "
            + Words.span(tally.nanos)
            + " in all");
    if (tally.request != null) {
      evidence.add("one of them: " + Words.request(tally.request));
    }
    findings.add(
        Finding.Kind.DELAYED_ACK,
        who
            + " sends its "
            + what
            + " on "
            + end.label()
            + " in two writes"
            + (writer == null ? "" : writer.sendersStack().place("from"))
            + ", and the second waits 40 ms for a delayed acknowledgement"
            + (writer == null
                ? " from " + end.owner() + end.sendersStack().place("which is in")
                : "")
            + "; "
            + who
            + " needs TCP_NODELAY, or one write.",
        evidence,
        tally.time,
        List.of(end),
        tally.request);
  }
}
