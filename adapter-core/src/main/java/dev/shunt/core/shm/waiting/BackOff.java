package dev.shunt.core.shm.waiting;

/**
 * Makes a waiter sleep at once for some time and some waits, twice as much each time, and meanwhile
 * learns how fast it gets on that way. One thread at a time may use it.
 */
class BackOff {
  private static final int MAX_DOUBLINGS = 9;
  private static final long MAX_NANOS = 1L << 30;
  private static final int WAITS_PER_CLOCK_READ = 16;

  /** Each round of {@link #MAX_NANOS} begins with this much time for samples. */
  private static final long SAMPLE_NANOS = MAX_NANOS / 32;

  /** The pace is a mean over about so many clock reads. */
  private static final int PACE_SAMPLES = 16;

  /** A sample counts as at most so many paces, since the rest is likely an idle spell. */
  private static final int MAX_SAMPLE_PACES = 4;

  private boolean active;
  private int doublings;
  private int leastWaits;
  private long waits;
  private long halfTime;
  private long resumeTime;
  private volatile boolean encouraged;

  private long blockStart;
  private long paceNanos;

  /** A first back-off lasts about {@code nanos}. */
  void begin(long nanos) {
    long now = now();
    long round = Long.highestOneBit(Math.min(nanos << doublings, MAX_NANOS));
    activate(now, roundTimeAfter(now, round / 2), roundTimeAfter(now, round), 1 << doublings);
    doublings = Math.min(doublings + 1, MAX_DOUBLINGS);
  }

  /**
   * About {@code nanos} from now. All processes share the clock, so those that wait for such a time
   * try again together, which pays where one alone would gain nothing.
   */
  static long roundTimeAfter(long now, long nanos) {
    long round = Long.highestOneBit(nanos);
    return (now + round / 2 + round) & -round;
  }

  /** Backs off only to learn the pace, if this is the time at which all waiters may. */
  void sampleIfDue() {
    long now = now();
    long end = (now & -MAX_NANOS) + SAMPLE_NANOS;
    if (end - now >= SAMPLE_NANOS / 2) {
      activate(now, end, end, WAITS_PER_CLOCK_READ);
    }
  }

  private void activate(long now, long halfTime, long resumeTime, int leastWaits) {
    this.halfTime = halfTime;
    this.resumeTime = resumeTime;
    this.leastWaits = leastWaits;
    waits = 0;
    blockStart = now;
    encouraged = false;
    active = true;
  }

  /** The next back-off will be a first one again. */
  void forgive() {
    doublings = 0;
  }

  boolean isActive() {
    return active;
  }

  /** Counts a wait while active. Returns whether that has ended the back-off. */
  boolean countWait() {
    boolean endsBlock = ++waits % WAITS_PER_CLOCK_READ == 0;
    if (!endsBlock && !encouraged && waits > WAITS_PER_CLOCK_READ) {
      return false;
    }
    long now = now();
    if (endsBlock) {
      learnPace((now - blockStart) / WAITS_PER_CLOCK_READ);
      blockStart = now;
    }
    // Not at once, or a peer whose spins pay would make this end spin, and fail, at every wait.
    boolean heeds = encouraged && waits > leastWaits / 2 && now - halfTime >= 0;
    encouraged = false;
    active = !heeds && (waits <= leastWaits || now - resumeTime < 0);
    return !active;
  }

  /** How many waits the latest back-off has lasted. */
  long waits() {
    return waits;
  }

  /** The usual time from one wait to the next while backing off, or 0 if that is unknown. */
  long paceNanos() {
    return paceNanos;
  }

  /** The peer has begun to spin, so end early. Any thread may call. */
  void encourage() {
    encouraged = true;
  }

  /** Tests bring their own clock. */
  long now() {
    return System.nanoTime();
  }

  private void learnPace(long sample) {
    long counted = Math.min(sample, MAX_SAMPLE_PACES * paceNanos);
    paceNanos = paceNanos == 0 ? sample : paceNanos + (counted - paceNanos) / PACE_SAMPLES;
  }
}
