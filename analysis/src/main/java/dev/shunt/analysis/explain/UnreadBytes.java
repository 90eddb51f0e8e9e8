package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedProcess.Ending;
import dev.shunt.core.format.RecordText;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds bytes that nobody reads, and the selector that overlooks them if there is one. */
final class UnreadBytes {
  private final Standstill now;
  private final Findings findings;

  UnreadBytes(Standstill now, Findings findings) {
    this.now = now;
    this.findings = findings;
  }

  void findUnwatched() {
    for (End reader : now.ends) {
      End sender = reader.other;
      if (sender == null || reader.close != null || !isNeglected(reader, sender)) {
        continue;
      }
      Wait select = now.select(reader) != null ? now.select(reader) : now.waitOf(userOf(reader));
      if (select == null || select.what() != Wait.For.KEYS || select.subject() == 0) {
        continue;
      }
      Selector.Key key = now.run.selector(reader.process(), select.subject()).keys.get(reader);
      if (key == null && handsOver(reader)) {
        continue;
      }
      List<String> evidence = new ArrayList<>();
      evidence.add(Words.waiting(select, null));
      evidence.add(whyUnwatched(reader, key));
      addTraffic(evidence, reader, sender);
      findings.add(
          Finding.Kind.UNWATCHED_SOCKET,
          (reader.owner() + "'s selector is not watching " + reader.label() + " for input, ")
              + ("although " + sender.owner() + " has sent it " + amount(reader) + " to read."),
          evidence,
          since(reader, sender),
          List.of(reader));
    }
  }

  /** Bytes that had long been waiting when their reader died explain the reset that follows. */
  void findLeftBehind() {
    for (End end : now.ends) {
      End sender = end.other;
      if (sender != null
          && end.isAbandonedAt(now.moment.time())
          && sender.close == null
          && isNeglected(end, sender)
          && now.moment.isLongAfter(since(end, sender))) {
        report(end, sender);
      }
    }
  }

  void findTheRest() {
    for (End end : now.ends) {
      End sender = end.other;
      if (sender == null) {
        findUnaccepted(end);
      } else if (isNeglected(end, sender)
          && !isFarewell(end, sender)
          && !end.wasProbe()
          && !Parting.cancelled(now.run, end)
          && !Parting.isBetweenRequests(now.run, end)) {
        report(end, sender);
      }
    }
  }

  private boolean isNeglected(End reader, End sender) {
    boolean over = reader.close != null || reader.process().ending() == Ending.EXITED;
    return (reader.unread() > 0 || now.chokes(sender))
        && !findings.explains(reader)
        && !reader.receivesMoreLater()
        && now.input(reader) == null
        && (over || now.isStuck(reader, since(reader, sender)));
  }

  /** A few last bytes that expect no answer are how many protocols close. */
  private static boolean isFarewell(End reader, End sender) {
    Call first = sender.firstUnreadSend;
    if (first == null || reader.unread() > Parting.FAREWELL_BYTES || reader.received == 0) {
      return false;
    }
    boolean senderLeft = sender.close != null || sender.process().ending() == Ending.EXITED;
    return reader.socket.speaksTls()
        ? senderLeft || sender.outputShut
        : senderLeft
            && reader.sent > 0
            && !reader.stoppedMidway()
            && first.offset() == reader.received
            && End.timeOf(sender.lastRead) < first.time();
  }

  /** A selector that only accepts leaves the reading to other threads. */
  private static boolean handsOver(End reader) {
    return reader.lastRead == null && reader.blocks;
  }

  private void report(End reader, End sender) {
    List<String> evidence = new ArrayList<>();
    addTraffic(evidence, reader, sender);
    Actor user = userOf(reader);
    List<String> elsewhere = user == null ? List.of() : now.whereIs(user);
    if (reader.close != null) {
      evidence.add(Words.did(reader.close));
    } else if (!elsewhere.isEmpty()) {
      evidence.addAll(elsewhere);
    } else {
      evidence.add("no thread of " + reader.owner() + " waits to read from " + reader.label());
    }
    findings.add(
        Finding.Kind.UNREAD_BYTES,
        (sender.owner() + " sent " + amount(reader) + " on " + reader.label())
            + outcome(reader, sender),
        evidence,
        since(reader, sender),
        List.of(reader));
  }

  private static String outcome(End reader, End sender) {
    if (reader.closedBeforeTheWrite()) {
      return " after " + reader.owner() + " had closed it.";
    }
    if (sender.firstUnreadSend != null
        && reader.process().ending() == Ending.EXITED
        && reader.isAbandonedAt(sender.firstUnreadSend.began())) {
      return " after " + reader.owner() + " had exited.";
    }
    String what =
        reader.close != null
            ? " closed without reading."
            : reader.isLive() ? " has not read." : " never read.";
    return " that " + reader.owner() + what;
  }

  private void findUnaccepted(End dialler) {
    Call first = dialler.firstUnreadSend;
    End listener =
        first == null || dialler.received > 0 ? null : now.run.neglectfulListener(dialler);
    if (first == null
        || listener == null
        || findings.explains(dialler)
        || now.input(listener) != null
        || !now.isStuck(dialler, first.time())) {
      return;
    }
    List<String> evidence = new ArrayList<>(List.of(Words.did(first)));
    for (Wait wait : new Wait[] {now.input(dialler), now.waitOf(listener.opener)}) {
      if (wait != null) {
        evidence.add(Words.waiting(wait, now.endOf(wait)));
      }
    }
    findings.add(
        Finding.Kind.UNREAD_BYTES,
        (dialler.owner() + " sent " + Words.bytes(dialler.sent) + " on " + dialler.label())
            + (", which " + listener.owner() + " never accepted."),
        evidence,
        first.time(),
        List.of(dialler));
  }

  private void addTraffic(List<String> evidence, End reader, End sender) {
    if (sender.firstUnreadSend != null) {
      evidence.add("the first write not read in full: " + Words.did(sender.firstUnreadSend));
    }
    evidence.add(
        reader.lastRead != null
            ? "the last read: " + Words.did(reader.lastRead)
            : reader.owner() + " has made no read on " + reader.label());
    Wait wait = now.output(sender) != null ? now.output(sender) : now.input(sender);
    if (wait != null) {
      evidence.add(Words.waiting(wait, sender));
    }
  }

  private static String whyUnwatched(End reader, Selector.@Nullable Key key) {
    if (key == null) {
      return reader.label() + " is not registered with that selector";
    }
    return ("at " + Words.seconds(key.time()) + ", " + key.setBy() + " set the interests of ")
        + (reader.label() + " to " + RecordText.interests(key.interests()))
        + (key.wants(SelectionKey.OP_READ)
            ? ", but the select had already begun, and nobody called wakeup"
            : "");
  }

  /** A write that is still blocked has sent an unknown part of its bytes. */
  private static String amount(End reader) {
    return reader.unread() > 0 ? Words.bytes(reader.unread()) : "bytes";
  }

  private long since(End reader, End sender) {
    Wait write = now.output(sender);
    long sent =
        sender.firstUnreadSend != null
            ? sender.firstUnreadSend.time()
            : write != null ? write.since() : sender.lastProgress();
    return Math.max(sent, Math.max(reader.socket.connectedTime(), End.timeOf(reader.lastReceipt)));
  }

  private static @Nullable Actor userOf(End end) {
    return end.lastRead != null ? end.lastRead.actor() : end.opener;
  }
}
