package dev.shunt.analysis.explain;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordText;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a select that should sleep but returns at once, again and again, while nothing moves. */
final class BusySelects {
  private static final long MIN_TURNS = 1000;
  private static final long MIN_NANOS = 200_000_000;

  /** Half of the shortest timeout. */
  private static final long MAX_NANOS_PER_TURN = 500_000;

  /** With no key ready, the turns may be wake-ups for work that the trace does not see. */
  private static final long MAX_NANOS_PER_EMPTY_TURN = 20_000;

  private static final long TURNS_PER_MOVE = 100;
  private static final int KEYS_SHOWN = 5;

  /** A longer pause between two returns, or so many more moves than its share, ends a spin. */
  private static final long MAX_PAUSE = 100_000_000;

  private static final long SPARE_MOVES = 10;

  /** One selector's returns in quick succession, whichever threads have selected. */
  private static final class Spin {
    final Selector selector;
    final Actor first;
    final long start;
    boolean changesThreads;
    long last;
    long turns;
    long readyTurns;
    long moves;

    /** Those after the last turn so far, which count only if another follows. */
    long laterMoves;

    /** The keys of the record that stands for the most turns. */
    Map<End, Long> ready = Map.of();

    long readyWeight;

    Spin(Selector selector, Actor first, long start) {
      this.selector = selector;
      this.first = first;
      this.start = start;
      this.last = start;
    }

    boolean isBusy() {
      long limit = 4 * readyTurns >= turns ? MAX_NANOS_PER_TURN : MAX_NANOS_PER_EMPTY_TURN;
      return turns >= MIN_TURNS
          && last - start >= MIN_NANOS
          && (last - start) / turns <= limit
          && turns / TURNS_PER_MOVE > moves;
    }

    void noteMove(long time) {
      moves += time <= last ? 1 : 0;
      laterMoves += time <= last ? 0 : 1;
    }
  }

  private final Run run;
  private final Map<Selector, Spin> current = new LinkedHashMap<>();
  private final Map<Actor, Spin> byThread = new HashMap<>();
  private final Map<Selector, Spin> longest = new LinkedHashMap<>();

  BusySelects(Run run) {
    this.run = run;
  }

  void accept(Actor actor, TraceRecord record, @Nullable End end) {
    if (record.type == RecordType.SELECT
        && (record.phase == TraceRecord.Phase.RETURN || record.repeats > 0)) {
      turn(actor, record);
    } else if (end != null
        && !current.isEmpty()
        && (record.type == RecordType.CONNECTED
            || (record.result > 0 && (record.type.reads() || record.type.writes())))) {
      Spin ofKey = current.get(end.selector);
      Spin ofThread = byThread.get(actor);
      if (ofKey != null) {
        ofKey.noteMove(record.time);
      }
      if (ofThread != null && ofThread != ofKey) {
        ofThread.noteMove(record.time);
      }
    }
  }

  void report(Findings findings) {
    List.copyOf(current.values()).forEach(this::finish);
    for (Spin spin : longest.values()) {
      List<End> ends = spin.ready.keySet().stream().limit(KEYS_SHOWN).toList();
      List<String> evidence = new ArrayList<>();
      evidence.add(
          ("select returned " + Plural.count(spin.turns, "time"))
              + (" between " + Words.seconds(spin.start))
              + (" and " + Words.seconds(spin.last)));
      if (spin.changesThreads) {
        evidence.add("the selects move from thread to thread");
      }
      ends.forEach(end -> evidence.add(whyReady(end, spin.ready.getOrDefault(end, 0L))));
      if (ends.isEmpty()) {
        evidence.add("no key was ready: the thread is interrupted, or wakeup is called every time");
      }
      findings.add(
          Finding.Kind.BUSY_SELECT,
          spin.first + " spins: select returns at once, again and again, and no bytes move.",
          evidence,
          spin.start,
          ends.stream().filter(end -> end.socket.connection() != null).toList());
    }
  }

  private void turn(Actor actor, TraceRecord select) {
    Selector selector = run.selector(actor.process(), select.subject);
    Map<End, Long> ready = readyIn(actor.process(), select);
    Spin spin = current.get(selector);
    if (spin != null
        && select.time > spin.last
        && (ready == null
            || select.time - spin.last > MAX_PAUSE
            || spin.moves + spin.laterMoves > SPARE_MOVES + spin.turns / TURNS_PER_MOVE)) {
      finish(spin);
      spin = null;
    }
    if (ready == null
        || (select.value(Values.SELECT_TIMEOUT) == 0
            && ready.keySet().stream().noneMatch(End::isAtEndOfStream))) {
      // It is meant to poll.
      return;
    }
    spin = spin != null ? spin : new Spin(selector, actor, select.time);
    current.put(selector, spin);
    byThread.put(actor, spin);
    long turns = Math.max(1, select.repeats);
    spin.changesThreads |= !actor.equals(spin.first);
    spin.last = Math.max(spin.last, select.repeats > 0 ? select.lastRepeatTime : select.time);
    spin.turns += turns;
    spin.moves += spin.laterMoves;
    spin.laterMoves = 0;
    spin.readyTurns += ready.isEmpty() ? 0 : turns;
    if (turns > spin.readyWeight || (turns == spin.readyWeight && !ready.isEmpty())) {
      spin.ready = ready;
      spin.readyWeight = turns;
    }
  }

  /** Null if one is a pipe or a datagram channel, whose traffic is not on record. */
  private @Nullable Map<End, Long> readyIn(TracedProcess process, TraceRecord select) {
    Map<End, Long> ready = new LinkedHashMap<>();
    for (int i = Values.SELECT_READY; i + 1 < select.valueCount(); i += 2) {
      End end = run.end(process, select.value(i));
      if (end == null) {
        return null;
      }
      ready.put(end, select.value(i + 1));
    }
    return ready;
  }

  private void finish(Spin spin) {
    current.remove(spin.selector);
    if (spin.isBusy()) {
      longest.merge(spin.selector, spin, (one, other) -> one.turns < other.turns ? other : one);
    }
  }

  private static String whyReady(End end, long events) {
    String start = end.label() + " was ready (" + RecordText.events(events) + ") every time: ";
    if (end.listen != null) {
      return start + "a connection waits, and is not accepted";
    }
    if (end.socket.connection() == null) {
      return start + "its connect has ended, and finishConnect is not called";
    }
    if ((events & SocketCalls.POLL_IN) == 0) {
      return start + "its key keeps OP_WRITE or OP_CONNECT with nothing left to do";
    }
    return start
        + (end.isAtEndOfStream()
            ? "its stream has ended, and its key keeps OP_READ"
            : "it has input, which is not read");
  }
}
