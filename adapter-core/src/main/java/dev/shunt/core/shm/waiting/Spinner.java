package dev.shunt.core.shm.waiting;

import dev.shunt.core.options.Options;

/**
 * Paces one waiter's spins: hot at first, then yielding, and not at all while its {@link
 * SpinAccount} is in debt. One thread at a time may use it.
 */
public final class Spinner {
  private static final long HOT_NANOS = 8_000;
  private static final long CHECK_NANOS = 10_000;
  private static final int PAUSES_PER_CLOCK_READ = 16;

  /** A yield that takes longer than this gave the processor to another thread. */
  private static final long IDLE_YIELD_NANOS = 1_500;

  /** About what such a yield costs the processor. */
  private static final long SWITCH_NANOS = 2_000;

  /** One that takes longer than this gave it to a thread that was not about to give it back. */
  private static final long LONG_YIELD_NANOS = 500_000;

  /** While other threads have the processor, a wait may outlast its budget up to so many paces. */
  private static final int MAX_PACES = 4;

  private final long budgetNanos;
  private final boolean backsOff;
  private final Contention contention;
  private final BackOff backOff = new BackOff();
  private final SpinAccount account = new SpinAccount(backOff);

  /** The last yield let another thread run, so the peer may well share this processor. */
  private boolean sharesProcessor;

  /** A writer may race with the waiter on this, which at worst misjudges one spin. */
  private boolean wokePeer;

  private boolean lastPaid;
  private long lastEnd;

  // The spin in progress. A quick one reads the clock only as it begins, when time is free.
  private long maxNanos;
  private long extraNanos;
  private boolean contended;
  private int pauses;
  private boolean yielding;
  private boolean gaveWay;
  private long startTime;
  private long elapsedNanos;
  private long burntNanos;
  private long idleNanos;
  private long lastCheckNanos;

  public Spinner(Options options, Contention contention) {
    this.budgetNanos = options.spinNanos;
    this.backsOff = options.backoff;
    this.contention = contention;
  }

  /** Begins a spin of at most {@code maxNanos}, unless this wait should go straight to sleep. */
  public boolean begin(long maxNanos) {
    if (!start(maxNanos, 0)) {
      return false;
    }
    contended = backsOff && contention.isHigh(startTime);
    yielding |= contended;
    return true;
  }

  /**
   * As above, for a writer that is known to need {@code extraNanos}, which are free if it pays. It
   * ignores contention, since it would not sleep otherwise, but work harder on TCP.
   */
  public boolean beginForRoom(long maxNanos, long extraNanos) {
    return start(maxNanos, extraNanos);
  }

  private boolean start(long maxNanos, long extraNanos) {
    elapsedNanos = 0;
    if (budgetNanos == 0 || !account.allowsSpin()) {
      return false;
    }
    this.maxNanos = maxNanos;
    this.extraNanos = extraNanos;
    startTime = System.nanoTime();
    pauses = 0;
    yielding = sharesProcessor;
    gaveWay = sharesProcessor;
    burntNanos = 0;
    idleNanos = 0;
    lastCheckNanos = 0;
    return maxNanos > 0;
  }

  /** Counts a wait that had no ring to spin on, so that a back-off ends all the same. */
  public void skip() {
    account.allowsSpin();
  }

  /** Waits a moment. Returns false once the spin has had its time. */
  public boolean pause() {
    if (yielding) {
      giveWay();
    } else {
      Thread.onSpinWait();
      if (++pauses % PAUSES_PER_CLOCK_READ != 0) {
        return true;
      }
      countStep(System.nanoTime());
      yielding = elapsedNanos >= HOT_NANOS;
    }
    if (elapsedNanos >= maxNanos || (contended && idleNanos >= HOT_NANOS)) {
      return false;
    }
    long limit = budgetNanos + extraNanos;
    return elapsedNanos < limit
        || (sharesProcessor
            && burntNanos < limit
            && elapsedNanos < MAX_PACES * account.paceNanos());
  }

  @SuppressWarnings("ThreadPriorityCheck") // Yielding keeps the gain when ends share a core.
  private void giveWay() {
    long before = System.nanoTime();
    Thread.yield();
    long now = System.nanoTime();
    sharesProcessor = now - before > IDLE_YIELD_NANOS;
    gaveWay |= sharesProcessor;
    if (now - before > LONG_YIELD_NANOS) {
      contention.noteLongYield(now - before);
    }
    countStep(now);
  }

  private void countStep(long now) {
    long step = now - startTime - elapsedNanos;
    elapsedNanos += step;
    // A longer step was another thread's time, or the host's.
    burntNanos += Math.min(step, SWITCH_NANOS);
    idleNanos += sharesProcessor ? 0 : step;
  }

  /** Now and then a spinner should look at what only the kernel or the thread can tell. */
  public boolean isCheckDue() {
    boolean due = elapsedNanos - lastCheckNanos >= CHECK_NANOS;
    lastCheckNanos = due ? elapsedNanos : lastCheckNanos;
    return due;
  }

  /** The time of the spin in progress, as of its last clock read. */
  public long now() {
    return startTime + elapsedNanos;
  }

  /** Of the latest wait; 0 if it did not spin. */
  public long elapsedNanos() {
    return elapsedNanos;
  }

  /** Ends the spin, which {@code paid} if it saved a sleep. */
  public void end(boolean paid) {
    if (!backsOff) {
      return;
    }
    long freeNanos = paid ? extraNanos : 0;
    boolean awaitedWakeUp = wokePeer;
    wokePeer = false;
    // With cold caches, a yield that finds nobody else is slow enough to pass for a turn.
    if (gaveWay && !(awaitedWakeUp && burntNanos > elapsedNanos / 2)) {
      long lapNanos = lastPaid ? now() - lastEnd : elapsedNanos;
      account.settleTurn(
          paid, Math.max(0, burntNanos - freeNanos), elapsedNanos - freeNanos, lapNanos);
    } else {
      // A sleeper is woken at once, while one that yields may wait out a neighbour's time slice.
      long spent = elapsedNanos > budgetNanos + extraNanos ? elapsedNanos : burntNanos;
      // Under contention its time was taken from somebody, however well it served this waiter.
      account.settle(paid && !contended, Math.max(0, spent - freeNanos), awaitedWakeUp);
    }
    lastPaid = paid && !backOff.isActive();
    lastEnd = now();
  }

  /** A message has gone over TCP, so the next spin waits for a sleeper. Any thread may call. */
  public void noteWakingPeer() {
    wokePeer = true;
  }

  public boolean isBackingOff() {
    return backOff.isActive();
  }

  /**
   * The peer has begun to spin, so try as well: alone, neither would earn enough to go on. Any
   * thread may call.
   */
  public void encourage() {
    backOff.encourage();
  }
}
