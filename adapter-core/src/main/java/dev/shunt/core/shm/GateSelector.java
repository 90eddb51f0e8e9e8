package dev.shunt.core.shm;

import static dev.shunt.core.SocketCalls.POLL_IN;

import dev.shunt.core.Kernel;
import dev.shunt.core.ReadyKeys;
import dev.shunt.core.Selection;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One selector's view of the rings: it spins over their gates, polls the kernel between, and shuts
 * them before it sleeps.
 *
 * <p>It visits only listed watches, so idle connections cost nothing. Whoever invites on a gate or
 * changes a key's interests lists its watch, and so a key that wants input is listed whenever its
 * ring can hold bytes. A doorkeeper's monitor is taken before this one, never after.
 */
final class GateSelector {
  /** How long busy rings may keep the kernel's events waiting. */
  private static final long KERNEL_POLL_NANOS = 10_000;

  private static final long IDLE_NANOS_BEFORE_UNLISTING = 10_000_000;
  private static final int IDLE_SLEEPS_BEFORE_UNLISTING = 4;
  private static final long NANOS_PER_MILLI = 1_000_000;

  /**
   * The longest sleep on a ring whose bytes lie behind some on TCP. Another thread may read those,
   * and then the kernel has nothing left to wake this one with.
   */
  private static final long NAP_MILLIS = 1;

  private final Spinner spinner;
  private final Kernel kernel;
  private final Selection selection;
  private final ReadyKeys ready;
  private final long idleNanos;

  // Newly listed watches, under this monitor.
  private final List<Watch> arrivals = new ArrayList<>();
  private volatile boolean hasArrivals;

  /** True at first, as a thread may have entered this selector before the agent came. */
  private volatile boolean asleep = true;

  private volatile boolean woken;
  private volatile boolean kernelPollDue;

  // Only the selecting thread uses these.
  private final List<Watch> listed = new ArrayList<>();
  private long lastKernelPoll;
  private boolean foundInRing;

  GateSelector(Kernel kernel, Selection selection, Options options, Contention contention) {
    this.kernel = kernel;
    this.selection = selection;
    this.ready = selection.ready();
    this.spinner = new Spinner(options, contention);
    this.idleNanos = Math.max(IDLE_NANOS_BEFORE_UNLISTING, 2 * options.spinNanos);
  }

  /** Any thread may call. Either it sees the sleeper, or the sleeper sees it. */
  boolean wakeUp() {
    woken = true;
    return asleep;
  }

  /** Any thread may call. */
  void keyChanged(Watch watch) {
    // The kernel may hold events for a new interest, and its poll deregisters cancelled keys.
    if (Selection.interestsOf(watch.key) != 0) {
      pollKernelNext();
    }
    list(watch);
  }

  /** The peer has begun to spin on this watch's connection. Any thread may call. */
  void encourage(Watch watch) {
    spinner.encourage();
    list(watch);
  }

  /** Any thread may call. */
  void pollKernelNext() {
    kernelPollDue = true;
  }

  /** Called under the doorkeeper's monitor, before inviting. */
  synchronized boolean listUnlessSleepingOn(Watch watch) {
    if (!watch.key.isValid()) {
      return true;
    }
    if (asleep && watch.sleptOn) {
      return false;
    }
    list(watch);
    return true;
  }

  void select(long timeoutMillis) throws IOException {
    if (asleep) {
      asleep = false;
    }
    try {
      admitArrivals();
      if (listed.isEmpty()) {
        spinner.skip();
        sleep(timeoutMillis);
      } else if (timeoutMillis == 0) {
        pollOnce();
      } else {
        spinThenSleep(timeoutMillis);
      }
    } finally {
      if (woken) {
        woken = false;
      }
    }
  }

  private void pollOnce() throws IOException {
    long now = System.nanoTime();
    review(now);
    if (!poll(now) && lastKernelPoll != now) {
      // Saying that nothing is ready takes the kernel's word as well.
      pollKernelNext();
      poll(now);
    }
  }

  private void spinThenSleep(long timeoutMillis) throws IOException {
    long timeoutNanos =
        timeoutMillis < 0 || timeoutMillis > Integer.MAX_VALUE
            ? Long.MAX_VALUE
            : timeoutMillis * NANOS_PER_MILLI;
    boolean spins = spinner.begin(timeoutNanos);
    long start = spinner.startTime();
    if (spins && review(start) && spin(start)) {
      return;
    }
    long spentNanos = spinner.elapsedNanos();
    while (!sleep(
        timeoutMillis < 0 ? -1 : Math.max(0, timeoutMillis - spentNanos / NANOS_PER_MILLI))) {
      spentNanos = System.nanoTime() - start;
    }
  }

  private boolean spin(long start) throws IOException {
    foundInRing = false;
    boolean inTime = true;
    boolean done = poll(start);
    while (!done && inTime) {
      if (spinner.isCheckDue() && Thread.currentThread().isInterrupted()) {
        break;
      }
      inTime = spinner.pause();
      done = poll(start + spinner.elapsedNanos());
    }
    spinner.end(foundInRing || woken);
    return done;
  }

  /**
   * One look at the rings, and at the kernel if that is due. Returns whether the select is over.
   */
  private boolean poll(long now) throws IOException {
    admitArrivals();
    boolean wakingUp = woken;
    if (wakingUp || kernelPollDue || now - lastKernelPoll >= KERNEL_POLL_NANOS) {
      lastKernelPoll = now;
      pollKernel(0);
    }
    addRingReadiness(now);
    return wakingUp || ready.size() > 0;
  }

  /** Returns false after a nap in which nothing happened. */
  private boolean sleep(long timeoutMillis) throws IOException {
    long allowedMillis = timeoutMillis;
    try {
      if (timeoutMillis != 0) {
        asleep = true;
        allowedMillis = shutGates(timeoutMillis);
      }
      pollKernel(woken ? 0 : allowedMillis);
    } finally {
      asleep = false;
    }
    if (!listed.isEmpty()) {
      addRingReadiness(System.nanoTime());
    }
    return allowedMillis == timeoutMillis
        || ready.size() > 0
        || woken
        || Thread.currentThread().isInterrupted();
  }

  /** Returns how long the selector may now sleep. */
  private long shutGates(long timeoutMillis) {
    // Under the monitor: an inviter has either listed its watch by now or will see the sleeper.
    synchronized (this) {
      admitArrivals();
    }
    long allowedMillis = timeoutMillis;
    for (int i = listed.size() - 1; i >= 0; i--) {
      Watch watch = listed.get(i);
      boolean idle = spinner.isBackingOff() || ++watch.idleSleeps > IDLE_SLEEPS_BEFORE_UNLISTING;
      if (!settle(i, idle)) {
        Ring ring = watch.door.ring();
        boolean behindTcp = ring != null && watch.door.input(ring) == Doorkeeper.TCP_DUE;
        allowedMillis = behindTcp && allowedMillis != 0 ? NAP_MILLIS : 0;
      }
    }
    return allowedMillis;
  }

  /** Unlists idle watches and invites on the rest. Returns whether a ring is in play. */
  private boolean review(long now) {
    boolean inPlay = false;
    for (int i = listed.size() - 1; i >= 0; i--) {
      Watch watch = listed.get(i);
      if (watch.lastActive == 0) {
        watch.lastActive = now;
      }
      if (!watch.wantsInput() || watch.door.ring() == null || now - watch.lastActive > idleNanos) {
        inPlay |= !settle(i, true);
      } else {
        inPlay |= watch.door.invite();
      }
    }
    return inPlay;
  }

  /**
   * Makes a watch safe to sleep on, and unlists it if it is idle or has no use for the list. Fails
   * if its ring holds wanted bytes.
   */
  private boolean settle(int index, boolean idle) {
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

  private void pollKernel(long timeoutMillis) throws IOException {
    if (kernelPollDue) {
      kernelPollDue = false;
    }
    kernel.select(selection, timeoutMillis);
    // While spinning does not pay, the list empties and a select costs nothing extra.
    if (!listed.isEmpty() || !spinner.isBackingOff()) {
      noteKernelEvents();
    }
    if (ready.size() > 0) {
      // Readiness is level-triggered, so the next select may owe the same events.
      kernelPollDue = true;
    }
  }

  private void noteKernelEvents() {
    for (int i = 0; i < ready.size(); i++) {
      TcpSocket socket = ready.socket(i);
      Watch watch = socket == null ? null : Connection.of(socket).door.watchOf(ready.key(i));
      if (watch != null) {
        watch.readyIndex = i;
        if (watch.door.ring() != null && (ready.events(i) & ~Kernel.POLL_OUT) != 0) {
          watch.door.noteKernelEvent();
          watch.lastActive = 0;
          watch.idleSleeps = 0;
          if (!spinner.isBackingOff()) {
            list(watch);
          }
        }
      }
    }
  }

  /** Comes after the kernel's poll, so that each key is reported once and is still registered. */
  private void addRingReadiness(long now) {
    for (int i = 0; i < listed.size(); i++) {
      Watch watch = listed.get(i);
      Ring ring = watch.wantsInput() ? watch.door.ring() : null;
      int input = ring == null ? Doorkeeper.KERNEL_ONLY : watch.door.input(ring);
      if (input == Doorkeeper.TCP_DUE) {
        kernelPollDue = true;
      } else if (input == Doorkeeper.IN_RING) {
        foundInRing = true;
        watch.lastActive = now;
        watch.idleSleeps = 0;
        if (watch.readyIndex < ready.size() && ready.key(watch.readyIndex) == watch.key) {
          ready.addEvents(watch.readyIndex, POLL_IN);
        } else {
          ready.add(watch.key, watch.socket, POLL_IN);
        }
      }
    }
  }

  private synchronized void list(Watch watch) {
    if (!watch.listed) {
      watch.listed = true;
      arrivals.add(watch);
      hasArrivals = true;
    }
  }

  private void admitArrivals() {
    if (!hasArrivals) {
      return;
    }
    synchronized (this) {
      for (int i = 0; i < arrivals.size(); i++) {
        Watch watch = arrivals.get(i);
        watch.lastActive = 0;
        watch.idleSleeps = 0;
        listed.add(watch);
      }
      arrivals.clear();
      hasArrivals = false;
    }
  }
}
