package dev.shunt.core.shm.ring;

import dev.shunt.core.Selection;
import java.util.ArrayList;
import java.util.List;

/**
 * The watches that one selector visits, so that its idle connections cost nothing. Whoever invites
 * on a gate or changes a key's interests lists its watch, and so a key that wants input is listed
 * whenever its ring can hold bytes. A doorkeeper's monitor is taken before this one, never after.
 */
final class WatchList {
  // Newly listed watches, under this monitor.
  private final List<Watch> arrivals = new ArrayList<>();
  private volatile boolean hasArrivals;

  /** True at first, as a thread may have entered the selector before the agent came. */
  private volatile boolean asleep = true;

  /** Only the selecting thread uses it, and calls what follows the first three methods. */
  private final List<Watch> listed = new ArrayList<>();

  private final Selection selection;

  /** Until a connection has a ring, selects have nothing to visit. */
  WatchList(Selection selection) {
    this.selection = selection;
    selection.grantPass(Long.MAX_VALUE);
  }

  synchronized void add(Watch watch) {
    if (!watch.listed) {
      selection.endPass();
      arrivals.add(watch);
      watch.listed = true;
      hasArrivals = true;
    }
  }

  /** Called under the doorkeeper's monitor, before inviting. */
  synchronized boolean addUnlessSleptOn(Watch watch) {
    if (!watch.key.isValid()) {
      return true;
    }
    if (asleep && watch.sleptOn) {
      return false;
    }
    add(watch);
    return true;
  }

  boolean isAsleep() {
    return asleep;
  }

  /**
   * Under the monitor, so an inviter has either listed its watch by now or will see the sleeper.
   */
  synchronized void beginSleep() {
    asleep = true;
    admitArrivals();
  }

  /** Lets so many selects skip an empty list. They all count as one sleep. */
  synchronized void grantPass(long selects) {
    if (!hasArrivals && listed.isEmpty()) {
      asleep = true;
      selection.grantPass(selects);
    }
  }

  void endSleep() {
    if (asleep) {
      asleep = false;
    }
  }

  void admitArrivals() {
    if (!hasArrivals) {
      return;
    }
    synchronized (this) {
      for (int i = 0; i < arrivals.size(); i++) {
        Watch watch = arrivals.get(i);
        watch.noteActivity(0);
        listed.add(watch);
      }
      arrivals.clear();
      hasArrivals = false;
    }
  }

  int size() {
    return listed.size();
  }

  Watch get(int index) {
    return listed.get(index);
  }

  /**
   * The index to visit after one whose watch may have been unlisted. The JIT would compile a loop
   * that simply counts three times over, and a select with it, and then once more.
   */
  int after(int index, Watch visited) {
    return index < listed.size() && listed.get(index) == visited ? index + 1 : index;
  }

  /**
   * Makes a watch safe to sleep on, and unlists it if it is idle or has no use for the list; the
   * last watch then takes its index. Fails if its ring holds wanted bytes.
   */
  boolean settle(int index, boolean idle) {
    Watch watch = listed.get(index);
    synchronized (watch.door) {
      // Under this monitor too, so that a change of interests is either seen here or lists anew.
      synchronized (this) {
        watch.sleptOn = watch.wantsInput();
        if (watch.sleptOn && !watch.door.shut()) {
          return false;
        }
        if (watch.sleptOn) {
          watch.door.noteSleep();
        }
        if (idle || !watch.sleptOn || watch.door.ring() == null) {
          watch.listed = false;
          listed.set(index, listed.get(listed.size() - 1));
          listed.remove(listed.size() - 1);
        }
        return true;
      }
    }
  }
}
