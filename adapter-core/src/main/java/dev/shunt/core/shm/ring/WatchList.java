package dev.shunt.core.shm.ring;

import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
  private @Nullable Watch[] listed = new Watch[4];

  private int size;

  private final Selection selection;

  /** Until a connection has a ring, selects have nothing to visit. */
  WatchList(Selection selection) {
    this.selection = selection;
    selection.useTcp(Long.MAX_VALUE);
  }

  synchronized void add(Watch watch) {
    if (!watch.listed) {
      selection.useRings();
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

  boolean hasArrivals() {
    return hasArrivals;
  }

  /**
   * Returns whether no watch has arrived. Under the monitor, so an inviter has either listed its
   * watch by now or will see the sleeper.
   */
  synchronized boolean beginSleep() {
    asleep = true;
    return !hasArrivals;
  }

  /** Puts so many selects in TCP mode, if the list is empty. They all count as one sleep. */
  synchronized boolean useTcp(long selects) {
    boolean empty = !hasArrivals && size == 0;
    if (empty) {
      asleep = true;
      selection.useTcp(selects);
    }
    return empty;
  }

  void endSleep() {
    if (asleep) {
      asleep = false;
    }
  }

  synchronized void admitArrivals() {
    if (size + arrivals.size() > listed.length) {
      listed = Arrays.copyOf(listed, 2 * (size + arrivals.size()));
    }
    for (int i = 0; i < arrivals.size(); i++) {
      Watch watch = arrivals.get(i);
      watch.noteActivity();
      listed[size++] = watch;
    }
    arrivals.clear();
    hasArrivals = false;
  }

  /**
   * Null from the end of the list on. The JIT would compile a loop that counts three times over.
   */
  @Nullable Watch get(int index) {
    return index < size ? listed[index] : null;
  }

  /** The index to visit after one whose watch may have been unlisted. */
  int after(int index, Watch visited) {
    return get(index) == visited ? index + 1 : index;
  }

  /**
   * Makes a watch safe to sleep on, and unlists it if it is idle or has no ring; the last watch
   * then takes its index. Fails if its ring holds wanted bytes.
   */
  boolean settle(int index, Watch watch, boolean idle) {
    synchronized (watch.door) {
      synchronized (this) {
        boolean hasRing = watch.door.ring() != null;
        Registration key = watch.key;
        // First, so that a change of interests is either seen here or lists the watch anew.
        key.needsNoNotice = !idle || !hasRing;
        watch.sleptOn = Watch.wantsInput(key);
        if (watch.sleptOn && !watch.door.shut()) {
          return false;
        }
        if (watch.sleptOn) {
          watch.door.noteSleep();
        }
        if (idle || !hasRing) {
          watch.listed = false;
          listed[index] = listed[--size];
          listed[size] = null;
        }
        return true;
      }
    }
  }
}
