package dev.shunt.analysis.explain;

import dev.shunt.analysis.explain.Wait.For;
import dev.shunt.analysis.explain.Wait.Style;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What each thread waits for, as of the last record seen. */
final class Waits {
  /** A loop whose last turn is this recent is still going round. */
  private static final long LOOP_PAUSE = 250_000_000;

  /** Fewer turns may be a few tries that were then given up. */
  private static final int LOOP_TURNS = 10;

  private final Map<Actor, Wait> entered = new LinkedHashMap<>();

  /** A REPEAT record comes at its loop's start, and already tells how that ends. */
  private final Map<Actor, List<Wait>> loops = new LinkedHashMap<>();

  private final Map<Actor, Sighting> sightings = new LinkedHashMap<>();

  /** The same, with those from which a thread has moved on without a socket call. */
  private final Map<Actor, Sighting> lastSeen = new HashMap<>();

  void accept(Actor actor, TraceRecord record) {
    if (record.type == RecordType.SIGHTING
        && record.value(Values.SIGHTING_STATE) == Values.STATE_MOVED_ON) {
      sightings.remove(actor);
    } else if (record.type == RecordType.SIGHTING) {
      sightings.put(
          actor, lastSeen.compute(actor, (same, before) -> Sighting.of(actor, record, before)));
    } else if (record.type.isCall() && !lastSeen.isEmpty() && lastSeen.remove(actor) != null) {
      sightings.remove(actor);
    }
    switch (record.phase) {
      case ENTER -> enter(actor, sleepIn(actor, record));
      case RETURN -> returned(actor, record.time);
      case REPEAT -> repeat(actor, record);
      case NOTE -> {
        if (record.type == RecordType.BLOCKED) {
          enter(actor, foundBlocked(actor, record));
        }
      }
    }
  }

  void forget(TracedProcess process) {
    entered.keySet().removeIf(actor -> actor.process() == process);
    loops.keySet().removeIf(actor -> actor.process() == process);
    sightings.keySet().removeIf(actor -> actor.process() == process);
  }

  @Nullable Wait enteredBy(Actor actor) {
    return entered.get(actor);
  }

  @Nullable Sighting sightingOf(Actor actor) {
    return sightings.get(actor);
  }

  List<Sighting> sightings() {
    return sightings.values().stream()
        .filter(seen -> seen.actor().process().ending().isComplete())
        .toList();
  }

  List<Wait> at(Moment moment) {
    List<Wait> all = new ArrayList<>(entered.values());
    loops.forEach(
        (actor, ofThread) -> {
          if (!entered.containsKey(actor)) {
            ofThread.stream().filter(loop -> goesOn(loop, moment)).forEach(all::add);
          }
        });
    all.removeIf(wait -> !wait.actor().process().ending().isComplete());
    return all;
  }

  private static boolean goesOn(Wait loop, Moment moment) {
    return loop.until() >= moment.lastSignOfLife(loop.actor().process()) - LOOP_PAUSE
        && (loop.until() == Wait.FOREVER || loop.repeats() >= LOOP_TURNS || !moment.isLast());
  }

  private void enter(Actor actor, @Nullable Wait wait) {
    if (wait == null) {
      entered.remove(actor);
    } else {
      entered.put(actor, wait);
    }
  }

  private void returned(Actor actor, long time) {
    entered.remove(actor);
    List<Wait> ofThread = loops.get(actor);
    if (ofThread != null) {
      ofThread.removeIf(loop -> loop.until() < time);
      if (ofThread.isEmpty()) {
        loops.remove(actor);
      }
    }
  }

  private void repeat(Actor actor, TraceRecord record) {
    Wait turn = sleepIn(actor, record);
    turn = turn != null ? turn : pollIn(actor, record);
    if (turn != null) {
      loops
          .computeIfAbsent(actor, key -> new ArrayList<>())
          .add(
              new Wait(
                  actor,
                  record.subject,
                  turn.what(),
                  turn.style(),
                  turn.call(),
                  0,
                  record.time - record.duration,
                  record.insideRepeat ? record.lastRepeatTime : Wait.AWAKE,
                  record.insideRepeat ? Wait.FOREVER : record.lastRepeatTime,
                  record.repeats + 1,
                  List.of()));
    }
  }

  private static @Nullable Wait sleepIn(Actor actor, TraceRecord record) {
    RecordType type = record.type;
    return switch (type) {
      case READ, SCATTER, WRITE, GATHER, TRANSFER ->
          record.value(Values.IO_BLOCKING) == 0
              ? null
              : begun(actor, record, For.of(type), Style.BLOCKED, type.label);
      case ACCEPT, CONNECT ->
          record.phase == TraceRecord.Phase.REPEAT
              ? null
              : begun(actor, record, For.of(type), Style.BLOCKED, type.label);
      case AWAIT -> {
        boolean input = (record.value(Values.AWAIT_EVENT) & SocketCalls.POLL_IN) != 0;
        String call = input ? "read" : "write";
        yield begun(
            actor,
            record,
            input ? For.INPUT : For.OUTPUT,
            Style.BLOCKED,
            record.value(Values.AWAIT_NANOS) > 0 ? "a timed " + call : call);
      }
      case SELECT ->
          begun(
              actor,
              record,
              For.KEYS,
              Style.WATCHING,
              record.value(Values.SELECT_TIMEOUT) == 0 ? "selectNow" : "select");
      default -> null;
    };
  }

  private static @Nullable Wait pollIn(Actor actor, TraceRecord record) {
    RecordType type = record.type;
    boolean polls =
        type == RecordType.AVAILABLE
            ? record.result == 0
            : (type.reads() || type.writes()) && record.result == SocketCalls.WOULD_BLOCK;
    return polls ? begun(actor, record, For.of(type), Style.WATCHING, type.label) : null;
  }

  private static Wait begun(Actor actor, TraceRecord record, For what, Style style, String call) {
    long length = record.type.writes() ? record.value(Values.IO_LENGTH) : 0;
    return Wait.begun(actor, record.subject, what, style, call, length, record.time);
  }

  private static @Nullable Wait foundBlocked(Actor actor, TraceRecord note) {
    TracedProcess process = actor.process();
    for (RecordType type : RecordType.values()) {
      if (type != RecordType.AWAIT && type.label.equals(note.text())) {
        return new Wait(
            actor,
            note.subject,
            For.of(type),
            Style.FOUND_BLOCKED,
            type.label,
            0,
            note.time,
            note.time,
            Wait.FOREVER,
            0,
            process.stack(note.value(Values.BLOCKED_STACK)));
      }
    }
    return null;
  }
}
