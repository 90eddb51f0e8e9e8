package dev.shunt.bench.work;

/** A fixed amount of arithmetic. Watching a clock instead would count time spent descheduled. */
final class Computation {
  /** Each takes six dependent cycles, so these take 50 µs at 3 GHz. */
  private static final int STEPS = 25_000;

  private long state = 1;

  void run() {
    long x = state;
    for (int step = 0; step < STEPS; step++) {
      x ^= x << 13;
      x ^= x >>> 7;
      x ^= x << 17;
    }
    state = x;
  }
}
