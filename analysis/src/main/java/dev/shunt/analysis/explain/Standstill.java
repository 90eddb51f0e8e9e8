package dev.shunt.analysis.explain;

import dev.shunt.analysis.explain.Wait.For;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket.Role;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who waits on which socket at one moment, however they wait. */
final class Standstill {
  /** A write cannot block with less than this in the way. */
  private static final long SMALLEST_BUFFERS = 4096;

  /** After so many reads, a kill is more likely to have cut a flow short than ended a hang. */
  private static final long FLOWING_READS = 50;

  final Run run;
  final Moment moment;
  final Collection<End> ends;

  private final Map<End, Wait> inputs = new HashMap<>();
  private final Map<End, Wait> outputs = new HashMap<>();
  private final Map<Actor, Wait> byThread = new LinkedHashMap<>();
  private final Map<Actor, List<Wait>> socketWaits = new HashMap<>();
  private final Map<End, Wait> selects = new HashMap<>();

  private final Map<Actor, Sighting> sightings = new LinkedHashMap<>();

  /** Of ends that are closed, for which nobody waits. */
  Standstill(Run run, Moment moment, Collection<End> ends) {
    this.run = run;
    this.moment = moment;
    this.ends = ends;
  }

  Standstill(Run run, Moment moment) {
    this(run, moment, run.ends());
    for (End end : ends) {
      add(end, end.asynchronousInput);
      add(end, end.asynchronousOutput);
    }
    run.waits.sightings().forEach(seen -> sightings.put(seen.actor(), seen));
    for (Wait wait : run.waits.at(moment)) {
      byThread.merge(wait.actor(), wait, Standstill::deeper);
      if (wait.what() == For.KEYS) {
        addKeys(wait);
      } else {
        add(endOf(wait), wait);
      }
    }
  }

  @Nullable Wait input(End end) {
    return inputs.get(end);
  }

  @Nullable Wait output(End end) {
    return outputs.get(end);
  }

  /** The select in progress on a selector with which this end is registered. */
  @Nullable Wait select(End end) {
    return selects.get(end);
  }

  @Nullable Wait waitOf(@Nullable Actor actor) {
    return byThread.get(actor);
  }

  @Nullable Sighting sightingOf(@Nullable Actor actor) {
    return sightings.get(actor);
  }

  /** The threads that are in the user's code or beneath it, and not in a socket. */
  List<Sighting> sightings() {
    return sightings.values().stream()
        .filter(seen -> seen.stack().hasLine() && !byThread.containsKey(seen.actor()))
        .toList();
  }

  /** How long a state of the process has lasted. */
  long age(TracedProcess process, long since) {
    return Math.max(0, moment.lastSignOfLife(process) - since);
  }

  long age(Sighting seen) {
    return age(seen.actor().process(), seen.since());
  }

  /** The thread, then the holder of the lock for which it waits, and so on. */
  List<Actor> lockChain(Actor start) {
    Set<Actor> chain = new LinkedHashSet<>();
    for (Actor next = start; next != null && chain.add(next); ) {
      Sighting seen = sightings.get(next);
      next = seen == null ? null : seen.owner();
    }
    return List.copyOf(chain);
  }

  /** Of a thread that is held in a call; it may have no frames. */
  Stack stackOf(Wait wait) {
    Sighting seen = sightings.get(wait.actor());
    End end = endOf(wait);
    return seen != null && wait.what() == For.OUTPUT
        ? seen.stack()
        : new Stack(
            wait.actor().process(),
            wait.stack().isEmpty() && end != null && wait.what() == For.INPUT && wait.holdsThread()
                ? end.readersStack
                : wait.stack());
  }

  /** What the thread does, and then what those do whose locks it needs. None if that is unknown. */
  List<String> whereIs(Actor actor) {
    List<String> lines = new ArrayList<>();
    for (Actor next : lockChain(actor)) {
      Wait wait = byThread.get(next);
      Sighting seen = sightings.get(next);
      String lead = next.equals(actor) ? "" : "that lock is held by another: ";
      if (wait != null) {
        lines.add(
            lead
                + Words.waiting(wait, endOf(wait))
                + (wait.style() == Wait.Style.BLOCKED ? stackOf(wait).place("in") : ""));
      } else if (seen != null) {
        lines.add(lead + seen);
      } else if (!next.equals(actor)) {
        lines.add("that lock is held by " + next);
      }
    }
    return lines;
  }

  List<Wait> threadWaits() {
    return List.copyOf(byThread.values());
  }

  /** The thread's wait, if one event on one socket is all that it waits for. */
  @Nullable Wait soleWaitOf(Actor actor) {
    Wait wait = byThread.get(actor);
    List<Wait> all = socketWaits.getOrDefault(actor, List.of());
    if (wait != null && wait.holdsThread()) {
      return all.contains(wait) ? wait : null;
    }
    return all.size() == 1 ? all.get(0) : null;
  }

  @Nullable End endOf(Wait wait) {
    return run.end(wait.actor().process(), wait.subject());
  }

  /** Whether this end waits for bytes that nobody has begun to send. */
  boolean starves(End end) {
    End other = end.other;
    return input(end) != null
        && !end.mayHaveInput()
        && !end.receivesMoreLater()
        && !end.isAtEndOfStream()
        && (other == null || (other.close == null && !other.outputShut && output(other) == null));
  }

  /** Whether this end waits for room that nobody is about to make. */
  boolean chokes(End end) {
    Wait wait = output(end);
    End other = end.other;
    if (wait == null || other == null || other.close != null || input(other) != null) {
      return false;
    }
    return end.isCounted()
        ? other.unread() + wait.length() >= SMALLEST_BUFFERS
        : other.isOnRecord() && End.timeOf(other.lastReceipt) < wait.since();
  }

  /** Whether a state that allows only one reading has lasted long enough to be believed. */
  boolean isSteady(End end) {
    return !isLive(end) || moment.isLongAfter(lastProgress(end));
  }

  /** Likewise for a state, begun at that time, through which healthy programs pass too. */
  boolean isStuck(End end, long since) {
    return moment.isLongAfter(since) || (!isLive(end) && end.readsWithBytes < FLOWING_READS);
  }

  static long lastProgress(End end) {
    return Math.max(end.lastProgress(), end.other == null ? 0 : end.other.lastProgress());
  }

  /** Files are read one after another, so those of running processes end at different times. */
  boolean isLive(End end) {
    return moment.isLast() && end.isLive() && (end.other == null || end.other.isLive());
  }

  private void addKeys(Wait select) {
    run.selector(select.actor().process(), select.subject())
        .keys
        .forEach(
            (end, key) -> {
              selects.put(end, select);
              // A change takes effect at the next select, not in one that is already asleep.
              if (key.wants(SelectionKey.OP_READ) && key.readSince() <= select.asleepSince()) {
                add(end, select.on(end.socket.id(), For.INPUT));
              }
              if (key.wants(SelectionKey.OP_WRITE) && !end.hasRoom) {
                add(end, select.on(end.socket.id(), For.OUTPUT));
              }
              if (key.wants(SelectionKey.OP_ACCEPT)) {
                inputs.put(end, select.on(end.socket.id(), For.ACCEPT));
              }
            });
  }

  private void add(@Nullable End end, @Nullable Wait wait) {
    if (end == null || wait == null || end.close != null || !end.isOnRecord()) {
      return;
    }
    boolean sends = wait.what() == For.OUTPUT || wait.what() == For.CONNECT;
    (sends ? outputs : inputs).merge(end, wait, Standstill::deeper);
    if (wait.style() != Wait.Style.ASYNCHRONOUS && end.socket.role() != Role.LISTENER) {
      socketWaits.computeIfAbsent(wait.actor(), actor -> new ArrayList<>()).add(wait);
    }
  }

  /** A loop makes several calls, of which the one that sleeps says most. */
  private static Wait deeper(Wait first, Wait second) {
    return second.until() > first.until() || (second.holdsThread() && !first.holdsThread())
        ? second
        : first;
  }
}
