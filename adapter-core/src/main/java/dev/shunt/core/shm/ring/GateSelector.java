package dev.shunt.core.shm.ring;

import static dev.shunt.core.SocketCalls.POLL_IN;

import dev.shunt.core.Kernel;
import dev.shunt.core.ReadyKeys;
import dev.shunt.core.Registration;
import dev.shunt.core.RingCalls;
import dev.shunt.core.Selection;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import dev.shunt.core.shm.waiting.Spinner;
import dev.shunt.core.shm.waiting.WaitPolicy;
import dev.shunt.core.support.Detour;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One selector's view of the rings: it spins over their gates, polls the kernel between, and shuts
 * them before it sleeps. A select on open gates is one loop, and all else is a {@link Detour}.
 */
public final class GateSelector implements RingCalls.Selector, Spinner.Check {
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

  private static final Detour<GateSelector> REVIEW =
      new Detour<>() {
        @Override
        protected long run(GateSelector selector, long unused) {
          selector.review(false);
          return 0;
        }
      };

  private static final Detour<Doorkeeper> INVITE =
      new Detour<>() {
        @Override
        protected long run(Doorkeeper door, long unused) {
          return door.invite() ? 1 : 0;
        }
      };

  private static final Detour<GateSelector> SHUT_GATES =
      new Detour<>() {
        @Override
        protected long run(GateSelector selector, long timeoutMillis) {
          return selector.shutGates(timeoutMillis);
        }
      };

  private static final Detour<GateSelector> NOTE_KERNEL_EVENTS =
      new Detour<>() {
        @Override
        protected long run(GateSelector selector, long unused) {
          selector.noteKernelEvents();
          return 0;
        }
      };

  private static final Detour<GateSelector> BACK_OFF =
      new Detour<>() {
        @Override
        protected long run(GateSelector selector, long unused) {
          selector.backOff();
          return 0;
        }
      };

  private final WatchList listed;
  private final Spinner spinner;
  private final Kernel kernel;
  private final Selection selection;
  private final ReadyKeys ready;
  private final long idleNanos;

  /** 1 during a select that visits its watches. It is set before any ring is loaded. */
  private final AtomicInteger visiting = new AtomicInteger();

  // Only the selecting thread uses these.
  private long lastKernelPoll;
  private long lastReview;
  private boolean foundInRing;

  public GateSelector(Kernel kernel, Selection selection, Options options, WaitPolicy policy) {
    this.kernel = kernel;
    this.selection = selection;
    this.ready = selection.ready();
    this.spinner = new Spinner(policy, this);
    this.idleNanos = Math.max(IDLE_NANOS_BEFORE_UNLISTING, 2 * options.spinNanos);
    this.listed = new WatchList(selection);
  }

  /** Any thread may call. Either it sees the sleeper, or the sleeper sees it. */
  public boolean wakeUp() {
    selection.woken = true;
    return listed.isAsleep();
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

  /** Called under the doorkeeper's monitor, before inviting. */
  boolean listUnlessSleepingOn(Watch watch) {
    return listed.addUnlessSleptOn(watch);
  }

  /** Asked after the watch's ring has been taken away, which a later look is sure to see. */
  boolean mayBeLookingAt(Watch watch) {
    return watch.listed && visiting.get() != 0 && !listed.isAsleep();
  }

  @Override
  public boolean mustStop() {
    return Thread.currentThread().isInterrupted();
  }

  /** A select that only polls invites too, and spins no further. */
  @Override
  public void select(long timeoutMillis) throws IOException {
    try {
      if (selection.countSelectOnTcp()) {
        kernel.select(selection, timeoutMillis);
        return;
      }
      visiting.lazySet(1);
      listed.endSleep();
      boolean allowed =
          spinner.begin(
              timeoutMillis < 0 || timeoutMillis > Integer.MAX_VALUE
                  ? Long.MAX_VALUE
                  : timeoutMillis * NANOS_PER_MILLI,
              0);
      long start = spinner.now();
      if (listed.hasArrivals() || start - lastReview > idleNanos) {
        REVIEW.take(this, 0);
      }
      boolean spinning = allowed && invite() && timeoutMillis != 0;
      long leftMillis = timeoutMillis;
      foundInRing = false;
      boolean inTime = true;
      while (true) {
        if (listed.hasArrivals()) {
          REVIEW.take(this, 0);
        }
        long sleepMillis = spinning || leftMillis == 0 ? 0 : beginSleep(leftMillis);
        boolean wakingUp = selection.woken;
        if (!spinning
            || wakingUp
            || selection.kernelPollDue
            || spinner.now() - lastKernelPoll >= KERNEL_POLL_NANOS) {
          pollKernel(wakingUp ? 0 : sleepMillis);
        }
        boolean over = addRingReadiness() || wakingUp;
        if (!spinning) {
          over |= sleepMillis == leftMillis || selection.woken || mustStop();
        } else if (over || !inTime) {
          spinning = false;
          spinner.end(foundInRing || selection.woken);
        } else {
          inTime = spinner.pause();
          continue;
        }
        if (over) {
          break;
        }
        leftMillis =
            timeoutMillis < 0
                ? -1
                : Math.max(0, timeoutMillis - (System.nanoTime() - start) / NANOS_PER_MILLI);
      }
      if (!allowed) {
        BACK_OFF.take(this, 0);
      }
    } finally {
      visiting.lazySet(0);
      if (selection.woken) {
        selection.woken = false;
      }
    }
  }

  /** Returns whether a ring is in play. */
  private boolean invite() throws IOException {
    boolean inPlay = false;
    Watch watch;
    for (int i = 0; (watch = listed.get(i)) != null; i++) {
      Ring ring = Watch.wantsInput(watch.key) ? watch.door.ring() : null;
      inPlay |=
          ring != null && (Gate.state(ring.gate()) == Gate.OPEN || INVITE.take(watch.door, 0) != 0);
    }
    return inPlay;
  }

  /** Returns how long the selector may now sleep. Often its keys are all with other threads. */
  private long beginSleep(long timeoutMillis) throws IOException {
    boolean wanted = false;
    Watch watch;
    for (int i = 0; (watch = listed.get(i)) != null; i++) {
      watch.sleptOn = Watch.wantsInput(watch.key);
      wanted |= watch.sleptOn;
    }
    return listed.beginSleep() && !wanted ? timeoutMillis : SHUT_GATES.take(this, timeoutMillis);
  }

  private void pollKernel(long timeoutMillis) throws IOException {
    lastKernelPoll = spinner.now();
    if (selection.kernelPollDue) {
      selection.kernelPollDue = false;
    }
    try {
      kernel.select(selection, timeoutMillis);
    } finally {
      listed.endSleep();
    }
    if (ready.size() > 0) {
      NOTE_KERNEL_EVENTS.take(this, 0);
    }
  }

  /**
   * Comes after the kernel's poll, so that each key is reported once and is still registered.
   * Returns whether any key is ready.
   */
  private boolean addRingReadiness() throws IOException {
    Watch watch;
    for (int i = 0; (watch = listed.get(i)) != null; i++) {
      Registration key = watch.key;
      Ring ring = Watch.wantsInput(key) ? watch.door.ring() : null;
      int input = ring == null ? Doorkeeper.KERNEL_ONLY : watch.door.input(ring);
      if (input == Doorkeeper.TCP_DUE) {
        selection.kernelPollDue = true;
      } else if (input == Doorkeeper.IN_RING) {
        foundInRing = true;
        watch.noteActivity();
        ready.addOrMergeAt(watch.readyIndex, key, POLL_IN);
      }
    }
    return ready.size() > 0;
  }

  /** Admits the watches that have arrived, and now and then unlists those that are idle. */
  private void review(boolean allIdle) {
    listed.admitArrivals();
    long now = spinner.now();
    if (!allIdle && now - lastReview <= idleNanos) {
      return;
    }
    lastReview = now;
    Watch watch;
    for (int i = 0; (watch = listed.get(i)) != null; i = listed.after(i, watch)) {
      if (allIdle || !watch.active) {
        listed.settle(i, watch, true);
      }
      watch.active = false;
    }
  }

  private long shutGates(long timeoutMillis) {
    listed.admitArrivals();
    long allowedMillis = timeoutMillis;
    Watch watch;
    for (int i = 0; (watch = listed.get(i)) != null; i = listed.after(i, watch)) {
      boolean idle = spinner.isBackingOff() || ++watch.idleSleeps > IDLE_SLEEPS_BEFORE_UNLISTING;
      if (!listed.settle(i, watch, idle)) {
        allowedMillis = watch.door.isBehindTcp() && allowedMillis != 0 ? NAP_MILLIS : 0;
      }
    }
    return allowedMillis;
  }

  /** While spinning does not pay, the list empties and a select costs nothing extra. */
  private void backOff() {
    review(true);
    long selects = spinner.waitsToSkip();
    if (listed.useTcp(selects)) {
      spinner.skip(selects);
    }
  }

  private void noteKernelEvents() {
    // Readiness is level-triggered, so the next select may owe the same events.
    selection.kernelPollDue = true;
    for (int i = 0; i < ready.size(); i++) {
      TcpSocket socket = ready.key(i).socket;
      Watch watch = socket == null ? null : Duplex.doorOf(socket).watchOf(this);
      if (watch != null) {
        watch.readyIndex = i;
        if (watch.door.ring() != null && (ready.events(i) & ~Kernel.POLL_OUT) != 0) {
          watch.door.noteKernelEvent();
          watch.noteActivity();
          if (!spinner.isBackingOff()) {
            listed.add(watch);
          }
        }
      }
    }
  }
}
