package dev.shunt.core.shm;

import dev.shunt.core.options.Options;

/**
 * Paces one waiter's spins, and makes them pay for themselves. Each spin that ends with bytes on
 * the ring earns what a sleep would have cost, and every spin is charged for its time. A waiter in
 * debt sits out some time and some waits, twice as much each time. One thread at a time may use it.
 */
final class Spinner {
  private static final long HOT_NANOS = 8_000;
  private static final long CHECK_NANOS = 10_000;
  private static final int PAUSES_PER_CLOCK_READ = 16;
  private static final int SKIPS_PER_CLOCK_READ = 16;

  /** A yield that takes longer than this gave the processor to another thread. */
  private static final long IDLE_YIELD_NANOS = 1_000;

  /** One that takes longer than this gave it to a thread that was not about to give it back. */
  private static final long LONG_YIELD_NANOS = 500_000;

  /** About what a TCP message and the wake-up of its reader cost. */
  private static final long SLEEP_NANOS = 25_000;

  private static final long TRIAL_CREDIT_NANOS = 100_000;
  private static final long MAX_CREDIT_NANOS = 4_000_000;

  /** The most that one spin is charged, so that a lone stall does not end a run of paying ones. */
  private static final long MAX_CHARGE_NANOS = 1_000_000;

  private static final int MAX_DOUBLINGS = 9;

  /** Ends that hand one processor back and forth take no more of it than they would on TCP. */
  private static final int HANDOVERS_TO_TRUST = 16;

  private final long budgetNanos;
  private final boolean backsOff;
  private final Contention contention;

  private long creditNanos = TRIAL_CREDIT_NANOS;
  private boolean backingOff;
  private long resumeTime;
  private int waitsToSkip;

  /** A peer whose spins pay would otherwise make this end spin, and fail, at every wait. */
  private int waitsUnheeding;

  private int handovers;
  private int doublings;
  private volatile boolean encouraged;

  /** The last spin ended when another thread had run, so the peer likely shares this processor. */
  private boolean sharesProcessor;

  // The spin in progress. A quick one reads the clock only as it begins, when time is free.
  private long limitNanos;
  private long extraNanos;
  private int pauses;
  private boolean yielding;
  private boolean gaveWay;
  private long startTime;
  private long elapsedNanos;
  private long burntNanos;
  private long lastCheckNanos;

  Spinner(Options options, Contention contention) {
    this.budgetNanos = options.spinNanos;
    this.backsOff = options.backoff;
    this.contention = contention;
  }

  /** Begins a spin of at most {@code maxNanos}, unless this wait should go straight to sleep. */
  boolean begin(long maxNanos) {
    return begin(maxNanos, 0);
  }

  /** As above, for a wait that is known to need {@code extraNanos}, which are free if it pays. */
  boolean begin(long maxNanos, long extraNanos) {
    this.extraNanos = extraNanos;
    elapsedNanos = 0;
    startTime = System.nanoTime();
    if (budgetNanos == 0 || sitsOut(startTime)) {
      return false;
    }
    if (backsOff && contention.forbidsSpinning(startTime) && handovers < HANDOVERS_TO_TRUST) {
      backingOff = true;
      resumeTime = contention.restEnd();
      return false;
    }
    limitNanos = Math.min(maxNanos, budgetNanos + extraNanos);
    pauses = 0;
    yielding = sharesProcessor;
    gaveWay = false;
    burntNanos = 0;
    lastCheckNanos = 0;
    return limitNanos > 0;
  }

  /** Counts a wait that had no ring to spin on, so that a back-off ends all the same. */
  void skip() {
    waitsUnheeding = Math.max(0, waitsUnheeding - 1);
    if (backingOff && (encouraged || --waitsToSkip < 0) && sitsOut(System.nanoTime())) {
      waitsToSkip = Math.max(waitsToSkip, SKIPS_PER_CLOCK_READ);
    }
  }

  private boolean sitsOut(long now) {
    boolean heeds = encouraged && waitsUnheeding == 0;
    if (encouraged) {
      encouraged = false;
    }
    if (waitsUnheeding > 0) {
      waitsUnheeding--;
    }
    if (!heeds && backingOff && (waitsToSkip-- > 0 || now - resumeTime < 0)) {
      return true;
    }
    backingOff = false;
    return false;
  }

  /** Waits a moment. Returns false once the spin has had its time. */
  @SuppressWarnings("ThreadPriorityCheck") // Yielding keeps the gain when both ends share a core.
  boolean pause() {
    if (yielding) {
      Thread.yield();
    } else {
      Thread.onSpinWait();
      if (++pauses % PAUSES_PER_CLOCK_READ != 0) {
        return true;
      }
    }
    long step = System.nanoTime() - startTime - elapsedNanos;
    elapsedNanos += step;
    gaveWay = yielding && step > IDLE_YIELD_NANOS;
    if (gaveWay && step > LONG_YIELD_NANOS) {
      contention.noteLongYield(step);
    }
    burntNanos += Math.min(step, IDLE_YIELD_NANOS);
    yielding |= elapsedNanos >= HOT_NANOS;
    return elapsedNanos < limitNanos;
  }

  /** Now and then a spinner should look at what only the kernel or the thread can tell. */
  boolean isCheckDue() {
    boolean due = elapsedNanos - lastCheckNanos >= CHECK_NANOS;
    lastCheckNanos = due ? elapsedNanos : lastCheckNanos;
    return due;
  }

  /** When the latest wait began, whether or not it spun. */
  long startTime() {
    return startTime;
  }

  long elapsedNanos() {
    return elapsedNanos;
  }

  /** Ends the spin, which {@code paid} if it saved a sleep. */
  void end(boolean paid) {
    sharesProcessor = gaveWay;
    if (!backsOff) {
      return;
    }
    boolean handedOver = paid && gaveWay && elapsedNanos < SLEEP_NANOS;
    handovers =
        handedOver ? Math.min(handovers + 1, 2 * HANDOVERS_TO_TRUST) : Math.max(0, handovers - 4);
    // A sleeper is woken at once, while one that yields may wait out a neighbour's time slice.
    long charge =
        elapsedNanos > budgetNanos + extraNanos
            ? Math.min(elapsedNanos, MAX_CHARGE_NANOS)
            : burntNanos;
    creditNanos += paid ? SLEEP_NANOS - Math.max(0, charge - extraNanos) : -charge;
    if (creditNanos >= MAX_CREDIT_NANOS) {
      creditNanos = MAX_CREDIT_NANOS;
      doublings = 0;
    } else if (creditNanos < 0) {
      backingOff = true;
      waitsToSkip = 1 << doublings;
      waitsUnheeding = waitsToSkip / 2;
      resumeTime = System.nanoTime() + ((TRIAL_CREDIT_NANOS - creditNanos) << doublings);
      doublings = Math.min(doublings + 1, MAX_DOUBLINGS);
      creditNanos = TRIAL_CREDIT_NANOS;
    }
  }

  boolean isBackingOff() {
    return backingOff;
  }

  /**
   * The peer has begun to spin, so try as well: alone, neither would earn enough to go on. Any
   * thread may call.
   */
  void encourage() {
    encouraged = true;
  }
}
