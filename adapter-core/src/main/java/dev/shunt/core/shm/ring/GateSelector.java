package dev.shunt.core.shm.ring;

import static dev.shunt.core.SocketCalls.POLL_IN;

import dev.shunt.core.Kernel;
import dev.shunt.core.ReadyKeys;
import dev.shunt.core.Selection;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import dev.shunt.core.shm.waiting.Spinner;
import dev.shunt.core.shm.waiting.WaitPolicy;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One selector's view of the rings: it spins over their gates, polls the kernel between, and shuts
 * them before it sleeps.
 *
 * <p>Each large step is called from one place, as the JIT would otherwise compile it many times.
 */
public final class GateSelector {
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

  private final WatchList listed;
  private final WaitPolicy policy;
  private final Spinner spinner;
  private final Kernel kernel;
  private final Selection selection;
  private final ReadyKeys ready;
  private final long idleNanos;

  private volatile boolean kernelPollDue;

  /** 1 during a select that visits its watches. It is set before any ring is loaded. */
  private final AtomicInteger visiting = new AtomicInteger();

  // Only the selecting thread uses these.
  private long lastKernelPoll;
  private boolean foundInRing;

  public GateSelector(Kernel kernel, Selection selection, Options options, WaitPolicy policy) {
    this.kernel = kernel;
    this.selection = selection;
    this.ready = selection.ready();
    this.spinner = new Spinner(policy);
    this.idleNanos = Math.max(IDLE_NANOS_BEFORE_UNLISTING, 2 * options.spinNanos);
    this.listed = new WatchList(selection);
    this.policy = policy;
  }

  /** Any thread may call. Either it sees the sleeper, or the sleeper sees it. */
  public boolean wakeUp() {
    selection.woken = true;
    return listed.isAsleep();
  }

  /** Any thread may call. */
  void keyChanged(Watch watch, boolean hasRing) {
    // The kernel may hold events for a new interest, and its poll deregisters cancelled keys.
    if (watch.key.interests() != 0) {
      pollKernelNext();
    }
    if (hasRing) {
      list(watch);
    }
  }

  /** Any thread may call. */
  void list(Watch watch) {
    listed.add(watch);
  }

  /** A write on the watch's connection found its reader asleep, or not. Any thread may call. */
  void notePeer(Watch watch, boolean asleep) {
    spinner.notePeer(asleep);
    if (!asleep) {
      list(watch);
    }
  }

  /** Any thread may call. */
  public void pollKernelNext() {
    kernelPollDue = true;
  }

  /** Called under the doorkeeper's monitor, before inviting. */
  boolean listUnlessSleepingOn(Watch watch) {
    return listed.addUnlessSleptOn(watch);
  }

  /** Asked after the watch's ring has been taken away, which a later look is sure to see. */
  boolean mayBeLookingAt(Watch watch) {
    return watch.listed && visiting.get() != 0 && !listed.isAsleep();
  }

  public void select(long timeoutMillis) throws IOException {
    try {
      if (selection.usePass()) {
        kernel.select(selection, timeoutMillis);
        return;
      }
      visiting.set(1);
      listed.endSleep();
      // A select that neither spins nor sleeps must visit them too.
      listed.admitArrivals();
      if (!spin(timeoutMillis)) {
        sleep(remainderOf(timeoutMillis, spinner.elapsedNanos()));
        if (policy.isResting()) {
          listed.grantPass(Duplex.RESTING_PASS);
        }
      }
    } finally {
      visiting.lazySet(0);
      if (selection.woken) {
        selection.woken = false;
      }
    }
  }

  /** A negative timeout never ends. */
  private static long remainderOf(long timeoutMillis, long spentNanos) {
    return timeoutMillis < 0 ? -1 : Math.max(0, timeoutMillis - spentNanos / NANOS_PER_MILLI);
  }

  /** Returns whether the select is over. One that only polls invites, and spins no further. */
  private boolean spin(long timeoutMillis) throws IOException {
    long timeoutNanos =
        timeoutMillis < 0 || timeoutMillis > Integer.MAX_VALUE
            ? Long.MAX_VALUE
            : timeoutMillis * NANOS_PER_MILLI;
    if (!spinner.begin(timeoutNanos, 0) || !review(spinner.now()) || timeoutMillis == 0) {
      return false;
    }
    foundInRing = false;
    boolean inTime = true;
    boolean done;
    while (true) {
      done = poll(spinner.now());
      if (done || !inTime || (spinner.isCheckDue() && Thread.currentThread().isInterrupted())) {
        break;
      }
      inTime = spinner.pause();
    }
    spinner.end(foundInRing || selection.woken);
    return done;
  }

  /**
   * One look at the rings, and at the kernel if that is due. Returns whether the select is over.
   */
  private boolean poll(long now) throws IOException {
    listed.admitArrivals();
    boolean wakingUp = selection.woken;
    if (wakingUp || kernelPollDue || now - lastKernelPoll >= KERNEL_POLL_NANOS) {
      lastKernelPoll = now;
      pollKernel(0);
    }
    addRingReadiness(now);
    return wakingUp || ready.size() > 0;
  }

  private void sleep(long timeoutMillis) throws IOException {
    long leftMillis = timeoutMillis;
    long firstNap = 0;
    while (true) {
      long allowedMillis;
      try {
        allowedMillis = leftMillis == 0 ? 0 : shutGates(leftMillis);
        if (allowedMillis != leftMillis && firstNap == 0) {
          firstNap = System.nanoTime();
        }
        pollKernel(selection.woken ? 0 : allowedMillis);
      } finally {
        listed.endSleep();
      }
      addRingReadiness(0);
      if (allowedMillis == leftMillis
          || ready.size() > 0
          || selection.woken
          || Thread.currentThread().isInterrupted()) {
        return;
      }
      leftMillis = remainderOf(timeoutMillis, System.nanoTime() - firstNap);
    }
  }

  /** Returns how long the selector may now sleep. */
  private long shutGates(long timeoutMillis) {
    listed.beginSleep();
    long allowedMillis = timeoutMillis;
    Watch watch;
    for (int i = 0; i < listed.size(); i = listed.after(i, watch)) {
      watch = listed.get(i);
      boolean idle = spinner.isBackingOff() || ++watch.idleSleeps > IDLE_SLEEPS_BEFORE_UNLISTING;
      if (!listed.settle(i, idle)) {
        allowedMillis = watch.door.isBehindTcp() && allowedMillis != 0 ? NAP_MILLIS : 0;
      }
    }
    return allowedMillis;
  }

  /** Unlists idle watches and invites on the rest. Returns whether a ring is in play. */
  private boolean review(long now) {
    boolean inPlay = false;
    Watch watch;
    for (int i = 0; i < listed.size(); i = listed.after(i, watch)) {
      watch = listed.get(i);
      if (watch.lastActive == 0) {
        watch.lastActive = now;
      }
      if (!watch.wantsInput() || watch.door.ring() == null || now - watch.lastActive > idleNanos) {
        inPlay |= !listed.settle(i, true);
      } else {
        inPlay |= watch.door.invite();
      }
    }
    return inPlay;
  }

  private void pollKernel(long timeoutMillis) throws IOException {
    if (kernelPollDue) {
      kernelPollDue = false;
    }
    kernel.select(selection, timeoutMillis);
    // While spinning does not pay, the list empties and a select costs nothing extra.
    if (listed.size() > 0 || !spinner.isBackingOff()) {
      noteKernelEvents();
    }
    if (ready.size() > 0) {
      // Readiness is level-triggered, so the next select may owe the same events.
      kernelPollDue = true;
    }
  }

  private void noteKernelEvents() {
    for (int i = 0; i < ready.size(); i++) {
      TcpSocket socket = ready.key(i).socket;
      Watch watch = socket == null ? null : Duplex.doorOf(socket).watchOf(ready.key(i));
      if (watch != null) {
        watch.readyIndex = i;
        if (watch.door.ring() != null && (ready.events(i) & ~Kernel.POLL_OUT) != 0) {
          watch.door.noteKernelEvent();
          watch.noteActivity(0);
          if (!spinner.isBackingOff()) {
            listed.add(watch);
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
        watch.noteActivity(now);
        if (watch.readyIndex < ready.size() && ready.key(watch.readyIndex) == watch.key) {
          ready.addEvents(watch.readyIndex, POLL_IN);
        } else {
          ready.add(watch.key, POLL_IN);
        }
      }
    }
  }
}
