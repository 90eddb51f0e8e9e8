package dev.shunt.analysis.explain;

import dev.shunt.analysis.Plural;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordText;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.ArrayList;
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

  private static final class Spin {
    final Actor actor;
    final Selector selector;
    final TraceRecord repeat;
    final Map<End, Long> ready;
    long moves;

    Spin(Actor actor, Selector selector, TraceRecord repeat, Map<End, Long> ready) {
      this.actor = actor;
      this.selector = selector;
      this.repeat = repeat;
      this.ready = ready;
    }
  }

  private final Run run;
  private final List<Spin> current = new ArrayList<>();
  private final Map<Selector, Spin> longest = new LinkedHashMap<>();

  BusySelects(Run run) {
    this.run = run;
  }

  void accept(Actor actor, TraceRecord record, @Nullable End end) {
    if (!current.isEmpty()) {
      finishBefore(record.time);
      if (end != null && record.result > 0 && (record.type.reads() || record.type.writes())) {
        for (Spin spin : current) {
          spin.moves += spin.actor.equals(actor) || spin.selector.keys.containsKey(end) ? 1 : 0;
        }
      }
    }
    if (record.type == RecordType.SELECT && record.repeats >= MIN_TURNS) {
      begin(actor, record);
    }
  }

  void report(Findings findings) {
    finishBefore(Long.MAX_VALUE);
    for (Spin spin : longest.values()) {
      List<End> ends = spin.ready.keySet().stream().limit(KEYS_SHOWN).toList();
      List<String> evidence = new ArrayList<>();
      evidence.add(
          ("select returned " + Plural.count(spin.repeat.repeats, "time"))
              + (" between " + Words.seconds(spin.repeat.time))
              + (" and " + Words.seconds(spin.repeat.lastRepeatTime)));
      ends.forEach(end -> evidence.add(whyReady(end, spin.ready.getOrDefault(end, 0L))));
      if (ends.isEmpty()) {
        evidence.add("no key was ready: the thread is interrupted, or wakeup is called every time");
      }
      findings.add(
          Finding.Kind.BUSY_SELECT,
          spin.actor + " spins: select returns at once, again and again, and no bytes move.",
          evidence,
          spin.repeat.time,
          ends.stream().filter(end -> end.socket.connection() != null).toList());
    }
  }

  private void begin(Actor actor, TraceRecord repeat) {
    Map<End, Long> ready = new LinkedHashMap<>();
    for (int i = Values.SELECT_READY; i + 1 < repeat.valueCount(); i += 2) {
      End end = run.end(actor.process(), repeat.value(i));
      if (end == null) {
        // A pipe or a datagram channel, whose traffic is not on record.
        return;
      }
      ready.put(end, repeat.value(i + 1));
    }
    long nanos = repeat.lastRepeatTime - repeat.time;
    boolean meantToPoll =
        repeat.value(Values.SELECT_TIMEOUT) == 0
            && ready.keySet().stream().noneMatch(End::isAtEndOfStream);
    long limit = ready.isEmpty() ? MAX_NANOS_PER_EMPTY_TURN : MAX_NANOS_PER_TURN;
    if (!meantToPoll && nanos >= MIN_NANOS && nanos / repeat.repeats <= limit) {
      Selector selector = run.selector(actor.process(), repeat.subject);
      current.add(new Spin(actor, selector, repeat.copy(), ready));
    }
  }

  private void finishBefore(long time) {
    for (int i = current.size() - 1; i >= 0; i--) {
      Spin spin = current.get(i);
      if (spin.repeat.lastRepeatTime < time) {
        current.remove(i);
        if (spin.repeat.repeats / TURNS_PER_MOVE > spin.moves) {
          longest.merge(spin.selector, spin, (a, b) -> a.repeat.repeats < b.repeat.repeats ? b : a);
        }
      }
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
