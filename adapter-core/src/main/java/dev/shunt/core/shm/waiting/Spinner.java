package dev.shunt.core.shm.waiting;

/**
 * Carries out one waiter's spins, hot at first and then yielding, and tells the {@link WaitPolicy}
 * what they came to. One thread at a time may use it.
 */
public final class Spinner {
  private static final long HOT_NANOS = 8_000;

  /** Spins that all end early must still let a neighbour on this processor have it. */
  private static final long MAX_UNYIELDING_NANOS = 250_000;

  private static final long CHECK_NANOS = 10_000;
  private static final int PAUSES_PER_CLOCK_READ = 16;

  /** A yield that takes longer than this gave the processor to another thread. */
  private static final long IDLE_YIELD_NANOS = 1_500;

  /** About what such a yield costs the processor. */
  private static final long SWITCH_NANOS = 2_000;

  /** A step this long is a time slice, lost to a thread that was not about to give it back. */
  private static final long STALL_NANOS = 1_000_000;

  private final WaitPolicy policy;
  private final Machine machine;
  private final WaitPolicy.Account account = new WaitPolicy.Account();

  /** The last yield let another thread run, so the peer may well share this processor. */
  private boolean sharesProcessor;

  private long lastYield;
  private boolean refused;

  // The spin in progress. A quick one reads the clock only as it begins, when time is free.
  private long limitNanos;
  private int pauses;
  private boolean yielding;
  private long startTime;
  private long elapsedNanos;
  private long burntNanos;
  private long lastCheckNanos;

  public Spinner(WaitPolicy policy) {
    this.policy = policy;
    this.machine = policy.machine;
  }

  /**
   * Counts a wait, and begins a spin unless the wait should go straight to sleep.
   *
   * @param maxNanos the most that the caller can wait
   * @param extraNanos what it is known to need beyond the usual
   */
  public boolean begin(long maxNanos, long extraNanos) {
    startTime = machine.now();
    elapsedNanos = 0;
    refused = !policy.allowsSpin(account, startTime);
    limitNanos = Math.min(maxNanos, policy.spinNanos + extraNanos);
    pauses = 0;
    yielding = sharesProcessor || startTime - lastYield > MAX_UNYIELDING_NANOS;
    burntNanos = 0;
    lastCheckNanos = 0;
    return !refused;
  }

  /** Waits a moment. Returns false once the spin has had its time. */
  public boolean pause() {
    if (yielding) {
      machine.giveWay();
    } else {
      Thread.onSpinWait();
      if (++pauses % PAUSES_PER_CLOCK_READ != 0) {
        return true;
      }
    }
    long step = machine.now() - now();
    elapsedNanos += step;
    // A longer step was another thread's time, or the host's.
    burntNanos += Math.min(step, SWITCH_NANOS);
    if (yielding) {
      sharesProcessor = step > IDLE_YIELD_NANOS;
      lastYield = now();
    }
    yielding |= elapsedNanos >= HOT_NANOS;
    if (step > STALL_NANOS) {
      policy.noteStall(now() - step, now());
    }
    return elapsedNanos < limitNanos;
  }

  /** Ends the spin, which {@code savedSleep} if what it waited for came without the kernel. */
  public void end(boolean savedSleep) {
    policy.settle(account, savedSleep, burntNanos);
  }

  /** A writer has put so many writes into the ring since it last waited for room. */
  public void credit(long writes) {
    policy.credit(account, writes);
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

  /** Whether the latest wait was sent to sleep at once. */
  public boolean isBackingOff() {
    return refused;
  }

  /** A write has found its reader asleep, or spinning. Any thread may call. */
  public void notePeer(boolean asleep) {
    account.peerAsleep = asleep;
  }
}
