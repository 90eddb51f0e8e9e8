package dev.shunt.core.trace;

import dev.shunt.core.Host;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import dev.shunt.core.text.Frames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Notes where threads are, unless they wait for a socket's input or in a selector. A parked thread
 * gets one stack, once it has stayed in the same wait from one look to the next. One that has
 * stopped making socket calls gets one each time that its absence has doubled.
 */
final class Sightings {
  private static final long FIRST_ABSENCE_NANOS = 400_000_000;
  private static final int STACKS_PER_LOOK = 256;
  private static final long ANY_TIME = -1;

  private static final class History {
    boolean parked;
    long waits;
    long owner;

    /** The look that first saw this wait, and the time since the one before. */
    long since;

    long slack;

    /** Whether this wait has had its stack, and whether the trace has a sighting that stands. */
    boolean settled;

    boolean noted;
    long lastCall;
    long absenceDue;
  }

  private final Recorder recorder;
  private final Stacks stacks;
  private final Host host;
  private Map<Long, History> histories = new HashMap<>();
  private long lastLook;
  private int part;

  Sightings(Recorder recorder, Stacks stacks, Host host) {
    this.recorder = recorder;
    this.stacks = stacks;
    this.host = host;
  }

  /**
   * Returns whether it has noted anything.
   *
   * @param everyThread whether all get a stack, as when a recording begins or ends in a running JVM
   */
  boolean look(Set<Long> inSockets, boolean everyThread) {
    List<Glance> glances = Glance.ofAll(host);
    long now = System.nanoTime();
    boolean restates = part != recorder.part();
    part = recorder.part();
    Map<Long, History> alive = new HashMap<>();
    List<Glance> due = new ArrayList<>();
    boolean noted = false;
    for (Glance glance : glances) {
      History known = histories.remove(glance.id());
      History history = known == null ? new History() : known;
      alive.put(glance.id(), history);
      long lastCall = recorder.lastCallOf(glance.id());
      boolean stays =
          known != null
              && glance.parked() == history.parked
              && glance.waits() == history.waits
              && (glance.virtual() == null || lastCall == history.lastCall);
      if (!stays) {
        noted |= history.settled && movedOn(glance.id(), history);
        history.parked = glance.parked();
        history.waits = glance.waits();
        history.since = now;
        history.slack = lastLook == 0 ? ANY_TIME : now - lastLook;
      }
      history.settled &= stays && glance.owner() == history.owner && !restates;
      history.owner = glance.owner();
      if (lastCall != history.lastCall) {
        history.lastCall = lastCall;
        history.absenceDue = FIRST_ABSENCE_NANOS;
      }
      boolean settles = stays && glance.parked() && !history.settled;
      boolean absent = lastCall != 0 && !history.settled && now - lastCall >= history.absenceDue;
      if (!inSockets.contains(glance.id())
          && (everyThread
              ? !history.settled
              : (settles || absent) && due.size() < STACKS_PER_LOOK)) {
        history.absenceDue = absent ? 2 * (now - lastCall) : history.absenceDue;
        history.settled = glance.parked() && (stays || lastLook == 0);
        due.add(glance);
      }
    }
    for (Map.Entry<Long, History> ended : histories.entrySet()) {
      noted |= movedOn(ended.getKey(), ended.getValue());
    }
    histories = alive;
    lastLook = now;
    return (!due.isEmpty() && note(due)) || noted;
  }

  private boolean note(List<Glance> due) {
    StackTraceElement[][] found = Glance.stacksOf(due);
    boolean noted = false;
    for (int i = 0; i < found.length; i++) {
      Glance glance = due.get(i);
      History history = Objects.requireNonNull(histories.get(glance.id()));
      synchronized (recorder) {
        if (isAllJdk(found[i]) || recorder.lastCallOf(glance.id()) != history.lastCall) {
          // An idle worker, or one that has come back to its sockets meanwhile.
          noted |= movedOn(glance.id(), history);
          continue;
        }
        long stack = stacks.numberOf(found[i]);
        long age = System.nanoTime() - history.since;
        recorder.introduce(glance.id(), glance.name());
        TraceRecord note = recorder.noteOfProcess(RecordType.SIGHTING).setText(glance.lock());
        note.add(history.settled ? Values.STATE_PARKED : Values.STATE_RUNNING)
            .add(stack)
            .add(glance.owner());
        note.add(age).add(history.slack == ANY_TIME ? ANY_TIME : age + history.slack).thread =
            glance.id();
        recorder.emit(note);
      }
      history.noted = true;
      noted = true;
    }
    return noted;
  }

  /** Returns whether there was a sighting to withdraw. */
  private boolean movedOn(long thread, History history) {
    boolean stood = history.noted;
    history.noted = false;
    if (stood) {
      recorder.emitFor(thread, RecordType.SIGHTING, Values.STATE_MOVED_ON);
    }
    return stood;
  }

  private static boolean isAllJdk(StackTraceElement[] stack) {
    for (StackTraceElement frame : stack) {
      if (!Frames.isJdks(frame.getClassName()) && !"shunt".equals(frame.getClassLoaderName())) {
        return false;
      }
    }
    return true;
  }
}
