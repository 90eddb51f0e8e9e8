package dev.shunt.core.shm.waiting;

import dev.shunt.core.support.Detour;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one waiter's spins, hot at first and then yielding, and tells the {@link WaitPolicy}
 * what they came to. A spin that pays within its first looks only reads the clock once and counts.
 * One thread at a time may use it.
 */
public final class Spinner {
  /** What only the kernel or the thread can tell. */
  public interface Check {
    boolean mustStop() throws IOException;
  }

  private static final long HOT_NANOS = 8_000;

  /** Spins that all end early must still let a neighbour on this processor have it. */
  private static final long MAX_UNYIELDING_NANOS = 250_000;

  private static final long CHECK_NANOS = 10_000;
  private static final int PAUSES_PER_STEP = 16;
  private static final int PAID_SPINS_PER_BOOKING = 32;

  /** A yield that takes longer than this gave the processor to another thread. */
  private static final long IDLE_YIELD_NANOS = 1_500;

  /** About what such a yield costs the processor. */
  private static final long SWITCH_NANOS = 2_000;

  /** A step this long is a time slice, lost to a thread that was not about to give it back. */
  private static final long STALL_NANOS = 1_000_000;

  /** Until one has been timed. */
  private static final long FIRST_PAUSE_NANOS = 30;

  private static final Detour<Spinner> STEP =
      new Detour<>() {
        @Override
        protected long run(Spinner spinner, long unused) throws IOException {
          return spinner.step() ? 1 : 0;
        }
      };

  private static final Detour<Spinner> NOTE_STALL =
      new Detour<>() {
        @Override
        protected long run(Spinner spinner, long nanos) {
          spinner.policy.noteStall(spinner.now() - nanos, spinner.now());
          return 0;
        }
      };

  private static final Detour<Spinner> BOOK =
      new Detour<>() {
        @Override
        protected long run(Spinner spinner, long unpaidNanos) {
          spinner.book(unpaidNanos);
          return 0;
        }
      };

  private static final Detour<Spinner> RECONSIDER =
      new Detour<>() {
        @Override
        protected long run(Spinner spinner, long now) {
          spinner.book(0);
          return spinner.policy.allowsSpin(spinner.account, now) ? 1 : 0;
        }
      };

  private final WaitPolicy policy;
  private final Machine machine;
  private final @Nullable Check check;
  private final WaitPolicy.Account account = new WaitPolicy.Account();

  /**
   * A spin that begins later yields from the start, as does one whose peer seems to share its core.
   */
  private long hotUntil;

  private boolean refused;
  private long pauseNanos = FIRST_PAUSE_NANOS;

  // Since the last booking.
  private int paidSpins;
  private long pauses;
  private long yieldNanos;

  // The spin in progress.
  private long startTime;
  private long limitNanos;
  private long elapsedNanos;
  private int pausesLeft;
  private boolean yielding;

  // The same, from its first step on.
  private long burntNanos;
  private long lastCheckNanos;
  private boolean stopped;

  public Spinner(WaitPolicy policy, @Nullable Check check) {
    this.policy = policy;
    this.machine = policy.machine;
    this.check = check;
    this.hotUntil = machine.now();
  }

  /**
   * Counts a wait, and begins a spin unless the wait should go straight to sleep.
   *
   * @param maxNanos the most that the caller can wait
   * @param extraNanos what it is known to need beyond the usual
   */
  public boolean begin(long maxNanos, long extraNanos) throws IOException {
    long now = machine.now();
    startTime = now;
    elapsedNanos = 0;
    limitNanos = Math.min(maxNanos, policy.spinNanos + extraNanos);
    yielding = now - hotUntil >= 0;
    pausesLeft = yielding ? 0 : PAUSES_PER_STEP;
    refused = !policy.clearlyAllowsSpin(account, now) && RECONSIDER.take(this, now) == 0;
    return !refused;
  }

  /** Waits a moment. Returns false once the spin has had its time, or must stop. */
  public boolean pause() throws IOException {
    if (pausesLeft == 0) {
      return STEP.take(this, 0) != 0;
    }
    pausesLeft--;
    pauses++;
    Thread.onSpinWait();
    return true;
  }

  /** Ends the spin, which {@code savedSleep} if what it waited for came without the kernel. */
  public void end(boolean savedSleep) throws IOException {
    boolean paid = savedSleep && !account.peerAsleep;
    if (!paid || ++paidSpins == PAID_SPINS_PER_BOOKING) {
      account.peerAsleep = false;
      BOOK.take(this, paid || elapsedNanos == 0 ? 0 : burntNanos);
    }
  }

  /** A writer has put so many writes into the ring since it last waited for room. */
  public void credit(long writes) {
    policy.credit(account, writes);
  }

  /** The time of the spin in progress, as of its last clock read. */
  public long now() {
    return startTime + elapsedNanos;
  }

  /** Of the latest wait; 0 if it did not spin. */
  public long elapsedNanos() {
    return elapsedNanos;
  }

  /** Whether the check has ended the latest spin. */
  public boolean wasStopped() {
    return elapsedNanos > 0 && stopped;
  }

  /** Whether the latest wait was sent to sleep at once. */
  public boolean isBackingOff() {
    return refused;
  }

  /** How many further waits are sure to be sent to sleep too, and so need not ask. */
  public long waitsToSkip() {
    return policy.refusalsAhead(account);
  }

  /** Counts so many such waits in advance. */
  public void skip(long waits) {
    policy.creditSleeps(account, waits);
  }

  /** A write has found its reader asleep, or spinning. Any thread may call. */
  public void notePeer(boolean asleep) {
    account.peerAsleep = asleep;
  }

  private boolean step() throws IOException {
    if (elapsedNanos == 0) {
      burntNanos = 0;
      lastCheckNanos = 0;
    }
    // Here it follows a look that has found nothing, and so delays no answer.
    stopped = false;
    if (check != null && elapsedNanos - lastCheckNanos >= CHECK_NANOS) {
      lastCheckNanos = elapsedNanos;
      stopped = check.mustStop();
    }
    if (stopped) {
      return false;
    }
    if (yielding) {
      machine.giveWay();
    }
    long step = machine.now() - now();
    elapsedNanos += step;
    // A longer step was another thread's time, or the host's.
    long burnt = Math.min(step, SWITCH_NANOS);
    burntNanos += burnt;
    if (yielding) {
      yieldNanos += burnt;
      hotUntil = now() + (step > IDLE_YIELD_NANOS ? 0 : MAX_UNYIELDING_NANOS);
    } else {
      pauseNanos = burnt / PAUSES_PER_STEP;
      yielding = elapsedNanos >= HOT_NANOS;
      pausesLeft = yielding ? 0 : PAUSES_PER_STEP;
    }
    if (step > STALL_NANOS) {
      NOTE_STALL.take(this, step);
    }
    return elapsedNanos < limitNanos;
  }

  private void book(long unpaidNanos) {
    policy.settle(account, paidSpins, unpaidNanos, pauses * pauseNanos + yieldNanos);
    paidSpins = 0;
    pauses = 0;
    yieldNanos = 0;
  }
}
