package dev.shunt.core.shm.waiting;

import dev.shunt.core.options.Options;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides, for one process, whether a wait spins or sleeps.
 *
 * <p>A spin that ends with bytes on the ring has saved a sleep, whose cost is measured. Those
 * savings pay for the two things that spinning can lose. Each waiter pays for the processor time of
 * its spins that failed or had to wait for a sleeping peer; in debt, it sleeps, and is credited a
 * little for each sleep. The process pays for the time that its spinners were kept off the
 * processor; in debt, it rests, and nobody spins, unless it was the JIT that kept the cores busy.
 */
public final class WaitPolicy {
  /** One waiter's standing. One thread at a time may use it. */
  static final class Account {
    /** Set by a writer, whose race with the waiter at worst misjudges one spin. */
    boolean peerAsleep;

    private long creditNanos;
  }

  /** While spinning does not pay, at most so many calls in a row stay in TCP mode. */
  public static final int MAX_UNWATCHED_WAITS = 64;

  /** A send that wakes its reader is about half of the work; the rest is the reader's. */
  private static final int SENDS_PER_SLEEP = 2;

  // The estimate falls faster than it rises, so that sends which were preempted hardly count.
  private static final int ESTIMATE_RISE = 64;
  private static final int ESTIMATE_FALL = 16;
  private static final long FIRST_SLEEP_NANOS = 10_000;

  /** A waiter in debt may lose this part of what its sleeps cost, to see if things have changed. */
  private static final int SLEEPS_PER_CREDIT = 32;

  /** A waiter may save up for so many failed spins, and owe as many while its peer is awake. */
  private static final int SPINS_OF_CREDIT = 8;

  /** Carries the process through a collection, but not through a lasting change. */
  private static final long MAX_BALANCE_NANOS = 256_000_000;

  /** What the process has at first, and when its debt is forgiven. */
  private static final long GRANT_NANOS = 64_000_000;

  /** A process counts as at work for so long after one of its waits has begun. */
  private static final long AT_WORK_NANOS = 250_000;

  /** A thread that is kept waiting so long harms the slowest requests, whatever the others do. */
  private static final long STARVED_NANOS = 10_000_000;

  /** What the process may lose after each rest. */
  private static final long STAKE_NANOS = 16_000_000;

  // Powers of two. A rest ends at a multiple of its length, so all processes try again together.
  private static final long MIN_REST_NANOS = 1L << 27;
  private static final long MAX_REST_NANOS = 1L << 31;

  /** Compilers get about half of the cores beside a busy job, and a third if a neighbour joins. */
  private static final double BUSY_COMPILERS_SHARE = 0.42;

  public final Machine machine;
  final long spinNanos;

  private final boolean backsOff;
  private final AtomicLong balanceNanos = new AtomicLong(GRANT_NANOS);

  private final AtomicLong savedNanos = new AtomicLong();
  private final AtomicLong spunNanos = new AtomicLong();

  /** Threads race on it, which at worst drops a sample. */
  private long sleepNanos = FIRST_SLEEP_NANOS;

  private volatile long restEnd;
  private volatile long atWorkUntil;

  /**
   * Spares {@link #isResting} the clock. A race may clear it early, which only sends calls down the
   * layers.
   */
  private volatile boolean mayRest;

  // Under this monitor.
  private long stallEnd;
  private long lastCompilerReading;
  private long restNanos = MIN_REST_NANOS / 2;

  public WaitPolicy(Options options, Machine machine) {
    this.machine = machine;
    this.spinNanos = options.spinNanos;
    this.backsOff = options.backoff;
    this.restEnd = machine.now();
    this.stallEnd = restEnd;
    this.atWorkUntil = restEnd;
    this.lastCompilerReading = restEnd;
  }

  /** A small message took so long to send over TCP. Any thread may call. */
  public void noteSend(long nanos) {
    long estimate = sleepNanos;
    boolean dearer = SENDS_PER_SLEEP * nanos > estimate;
    sleepNanos = estimate + (dearer ? 1 + estimate / ESTIMATE_RISE : -estimate / ESTIMATE_FALL);
  }

  /** Whether nobody may spin for now. Any thread may call. */
  public boolean isResting() {
    if (mayRest && machine.now() - restEnd >= 0) {
      mayRest = false;
    }
    return mayRest;
  }

  /** Whether it rests, or is on the trial between two rests. Any thread may call. */
  public synchronized boolean hasRestedLately() {
    return restNanos >= MIN_REST_NANOS && machine.now() - restEnd < MIN_REST_NANOS;
  }

  /** What spins have saved so far, by the measured cost of a sleep. Any thread may call. */
  public long savedNanos() {
    return savedNanos.get();
  }

  /** About how much processor time all spins have used so far. Any thread may call. */
  public long spunNanos() {
    return spunNanos.get();
  }

  /** Counts a wait that begins {@code now}. Unless it says yes, {@link #allowsSpin} decides. */
  boolean clearlyAllowsSpin(Account account, long now) {
    if (now - atWorkUntil > 0) {
      atWorkUntil = now + AT_WORK_NANOS;
    }
    return account.creditNanos > 0 && now - restEnd >= 0;
  }

  boolean allowsSpin(Account account, long now) {
    if (debtOf(account) > 0) {
      creditSleeps(account, 1);
      return false;
    }
    return now - restEnd >= 0 && spinNanos > 0;
  }

  /** How many waits from now on are sure to be refused. */
  long refusalsAhead(Account account) {
    return isResting() || spinNanos == 0
        ? MAX_UNWATCHED_WAITS
        : Math.min(MAX_UNWATCHED_WAITS, debtOf(account) / creditPerSleep());
  }

  void creditSleeps(Account account, long sleeps) {
    account.creditNanos += Math.min(sleeps * creditPerSleep(), debtOf(account));
  }

  /** Books writes that went into the ring without any wait, each of which saved a send. */
  void credit(Account account, long sends) {
    book(account, sends * sleepNanos / SENDS_PER_SLEEP, 0);
  }

  /**
   * Books a waiter's latest spins.
   *
   * @param unpaidNanos the processor time of the last one, unless that has paid
   * @param burntNanos that of them all
   */
  void settle(Account account, int paidSpins, long unpaidNanos, long burntNanos) {
    book(account, paidSpins * sleepNanos, backsOff ? unpaidNanos : 0);
    if (burntNanos > 0) {
      spunNanos.addAndGet(burntNanos);
    }
  }

  private void book(Account account, long earned, long charged) {
    account.creditNanos =
        Math.min(account.creditNanos + earned, SPINS_OF_CREDIT * spinNanos) - charged;
    if (earned > 0) {
      savedNanos.addAndGet(earned);
      balanceNanos.addAndGet(Math.min(earned, MAX_BALANCE_NANOS - balanceNanos.get()));
    }
  }

  private long debtOf(Account account) {
    return Math.max(
        0, (account.peerAsleep ? 0 : -SPINS_OF_CREDIT * spinNanos) - account.creditNanos);
  }

  private long creditPerSleep() {
    return 1 + sleepNanos / SLEEPS_PER_CREDIT;
  }

  /** A spinner was kept off the processor between these times. Any thread may call. */
  synchronized void noteStall(long start, long end) {
    // Time counts once, however many threads lost it.
    long lost = Math.min(end - start, end - stallEnd);
    if (end - start < STARVED_NANOS) {
      // Time in which other waiters got on with their work was not lost.
      lost = Math.min(lost, end - atWorkUntil);
    }
    if (!backsOff || lost <= 0 || end - restEnd < 0) {
      return;
    }
    stallEnd = end;
    if (balanceNanos.addAndGet(-lost) >= 0) {
      return;
    }
    double compilersShare =
        (double) machine.takeCompilerNanos() / (double) (end - lastCompilerReading);
    lastCompilerReading = end;
    if (compilersShare >= BUSY_COMPILERS_SHARE) {
      balanceNanos.set(GRANT_NANOS);
    } else {
      rest(end);
    }
  }

  /** A rest that soon follows another is twice as long. */
  private void rest(long now) {
    boolean again = now - restEnd <= MAX_REST_NANOS;
    restNanos = again ? Math.min(2 * restNanos, MAX_REST_NANOS) : MIN_REST_NANOS;
    restEnd = (now + restNanos * 3 / 2) & -restNanos;
    mayRest = true;
    balanceNanos.set(STAKE_NANOS);
  }
}
