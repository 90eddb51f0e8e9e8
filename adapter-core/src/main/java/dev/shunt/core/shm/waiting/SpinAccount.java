package dev.shunt.core.shm.waiting;

/**
 * Makes one waiter's spins pay for themselves. A spin that ends with bytes on the ring earns what a
 * sleep would have cost, every spin is charged, and a waiter in debt backs off. One thread at a
 * time may use it.
 */
final class SpinAccount {
  /** About what a TCP message and the wake-up of its reader cost. */
  private static final long SLEEP_NANOS = 25_000;

  /** The part of that which is the processor's work. In the rest it is idle. */
  private static final long SLEEP_WORK_NANOS = 10_000;

  /** Taking turns must beat sleeping by a twentieth. */
  private static final long PACE_CHARGE_NANOS = SLEEP_NANOS * 21 / 20;

  /** Between slower waits, a yield could delay each message and leave their pace as it was. */
  private static final long MAX_PACE_NANOS = 1_000_000;

  private static final long TRIAL_CREDIT_NANOS = 100_000;

  /** Where other threads were in the way, a trial may also lose this part of its back-off. */
  private static final int TRIAL_PART = 32;

  /** Enough to outlast a few compilations, which a trial sets off by running cold code. */
  private static final long MAX_STAKE_NANOS = 16_000_000;

  /**
   * Savings carry a waiter through a collection or a stolen vCPU, but not through a long change.
   */
  private static final long MAX_CREDIT_NANOS = 2 * MAX_STAKE_NANOS;

  /** About a time slice. A longer stall would have hit a sleeper too. */
  private static final long MAX_CHARGE_NANOS = 4_000_000;

  /** The same for all who take turns, so that they come back together. */
  private static final long TURN_BACK_OFF_NANOS = 1 << 21;

  /** A pace is measured anew once it has excused this much delay: cold code may have set it. */
  private static final long MAX_EXCUSED_NANOS = 100_000_000;

  private final BackOff backOff;

  private long creditNanos = TRIAL_CREDIT_NANOS;
  private long excusedNanos;
  private boolean failedAlone;

  SpinAccount(BackOff backOff) {
    this.backOff = backOff;
  }

  /** Counts a wait, and returns whether it may spin. */
  boolean allowsSpin() {
    if (backOff.isActive() && backOff.countWait()) {
      long stake = Math.min(backOff.waits() * SLEEP_NANOS / TRIAL_PART, MAX_STAKE_NANOS);
      creditNanos = Math.max(creditNanos, TRIAL_CREDIT_NANOS + (failedAlone ? 0 : stake));
      excusedNanos = 0;
    }
    return !backOff.isActive();
  }

  /** How long this waiter takes from one wait to the next when it sleeps. */
  long paceNanos() {
    return Math.max(SLEEP_NANOS, Math.min(backOff.paceNanos(), MAX_PACE_NANOS));
  }

  /**
   * Settles a spin that had the processor to itself. One that {@code awaitedWakeUp} of its peer can
   * save little time, so it earns only the work that it saves.
   */
  void settle(boolean paid, long chargeNanos, boolean awaitedWakeUp) {
    long worthNanos = awaitedWakeUp ? SLEEP_WORK_NANOS : SLEEP_NANOS;
    if (!book(paid ? worthNanos : 0, chargeNanos)) {
      failedAlone = true;
      backOff.begin(TRIAL_CREDIT_NANOS - creditNanos);
    }
  }

  /**
   * Settles a spin that let other threads run. A sleeper would have queued behind them too, so its
   * {@code lapNanos} since the last spin count against a sleeper's pace.
   */
  void settleTurn(boolean paid, long burntNanos, long elapsedNanos, long lapNanos) {
    long delayNanos = Math.min(elapsedNanos, lapNanos * PACE_CHARGE_NANOS / paceNanos());
    excusedNanos += elapsedNanos - delayNanos;
    if (!book(paid ? SLEEP_NANOS : 0, Math.max(burntNanos, delayNanos))) {
      failedAlone = false;
      backOff.begin(TURN_BACK_OFF_NANOS);
    } else if (excusedNanos > MAX_EXCUSED_NANOS) {
      backOff.sampleIfDue();
    }
  }

  /** Returns false if that leaves a debt. */
  private boolean book(long earnedNanos, long chargeNanos) {
    creditNanos += earnedNanos - Math.min(chargeNanos, MAX_CHARGE_NANOS);
    if (creditNanos >= MAX_CREDIT_NANOS) {
      creditNanos = MAX_CREDIT_NANOS;
      backOff.forgive();
    }
    return creditNanos >= 0;
  }
}
