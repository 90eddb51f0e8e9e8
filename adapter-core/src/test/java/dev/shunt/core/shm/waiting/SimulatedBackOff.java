package dev.shunt.core.shm.waiting;

/** A back-off on a clock that the test moves. */
final class SimulatedBackOff extends BackOff {
  long time;

  SimulatedBackOff(long startTime) {
    time = startTime;
  }

  @Override
  long now() {
    return time;
  }

  /** Waits at this pace until the back-off is over. Returns how long that took. */
  long sitOut(long paceNanos) {
    long start = time;
    do {
      time += paceNanos;
    } while (!countWait());
    return time - start;
  }
}
