package dev.shunt.core.shm.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.LongToDoubleFunction;
import org.junit.jupiter.api.Test;

/** Runs on a simulated clock, in steps of a millisecond. */
class ContentionTest {
  private static final long MILLI = 1_000_000;

  private double queuedNanos;
  private final Contention contention = new Contention(this::takeQueuedNanos);

  /** Rests end at round times, so every run begins at one. */
  private long now = (System.nanoTime() | 0xffff_ffffL) + 1;

  private double queuedPartAtRest;

  @Test
  void aNeighbourLosesLittleToRetries() {
    shareOfTimeSpinning(3_000, millis -> 0.5);
    assertThat(shareOfTimeSpinning(10_000, millis -> 0.5)).isBetween(0.005, 0.035);
  }

  @Test
  void aQuotaThatThrottlesInBurstsCounts() {
    LongToDoubleFunction throttled = millis -> millis % 100 < 50 ? 0 : 1;
    shareOfTimeSpinning(2_000, throttled);
    assertThat(shareOfTimeSpinning(20_000, throttled)).isLessThan(0.1);
  }

  @Test
  void housekeepingDoesNot() {
    assertThat(shareOfTimeSpinning(10_000, millis -> millis % 1000 < 50 ? 1 : 0.01)).isEqualTo(1);
  }

  @Test
  void aShortBurstCostsAShortRest() {
    shareOfTimeSpinning(150, millis -> 1);
    assertThat(shareOfTimeSpinning(1_000, millis -> 0)).isGreaterThan(0.8);
  }

  @Test
  void spinningResumesWhenTheNeighbourHasGone() {
    shareOfTimeSpinning(5_000, millis -> 0.5);
    shareOfTimeSpinning(2_200, millis -> 0);
    assertThat(shareOfTimeSpinning(1_000, millis -> 0)).isEqualTo(1);
  }

  @Test
  void hiccupsDoNotRenewALongRest() {
    shareOfTimeSpinning(5_000, millis -> 1);
    assertThat(shareOfTimeSpinning(20_000, millis -> millis % 100 < 5 ? 1 : 0)).isGreaterThan(0.85);
  }

  @Test
  void norDoTheSlowWakeUpsOfTheRestItself() {
    queuedPartAtRest = 0.2;
    shareOfTimeSpinning(5_000, millis -> 1);
    assertThat(shareOfTimeSpinning(20_000, millis -> 0)).isGreaterThan(0.85);
  }

  @Test
  void processesTryAgainTogether() {
    Contention later = new Contention(() -> 10 * MILLI);
    shareOfTimeSpinning(700, millis -> 0.5);
    int together = 0;
    for (int millis = 0; millis < 20_000; millis++) {
      boolean tries = shareOfTimeSpinning(1, unused -> 0.5) > 0;
      together += !later.isHigh(now) && tries && millis >= 10_000 ? 1 : 0;
    }
    assertThat(together).isGreaterThan(100);
  }

  @Test
  void longYieldsCountWhereTheGaugeSeesNothing() {
    boolean high = false;
    for (int millis = 0; millis < 1_000 && !high; millis += 4) {
      contention.noteLongYield(2 * MILLI);
      now += 4 * MILLI;
      high = contention.isHigh(now);
    }
    assertThat(high).isTrue();
  }

  /** The thread queues for the given part of each millisecond that it spins. */
  private double shareOfTimeSpinning(int totalMillis, LongToDoubleFunction queuedPart) {
    int spinning = 0;
    for (int millis = 0; millis < totalMillis; millis++) {
      now += MILLI;
      double part =
          contention.isHigh(now) ? queuedPartAtRest : queuedPart.applyAsDouble(spinning++);
      queuedNanos += part * MILLI;
    }
    return (double) spinning / totalMillis;
  }

  private long takeQueuedNanos() {
    long taken = (long) queuedNanos;
    queuedNanos = 0;
    return taken;
  }
}
