package dev.shunt.core.shm.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A waiter on a simulated clock. */
class SpinAccountTest {
  private static final long MICRO = 1_000;
  private static final long BURNT_NANOS = 4 * MICRO;

  private final SimulatedBackOff backOff = new SimulatedBackOff(0);
  private final SpinAccount account = new SpinAccount(backOff);

  @Test
  void turnsThatBeatSleepingGoOnHoweverLongEachTakes() {
    shareOfWaitsSpun(10_000, 600 * MICRO, 300 * MICRO);
    assertThat(shareOfWaitsSpun(10_000, 600 * MICRO, 300 * MICRO)).isGreaterThan(0.97);
  }

  @Test
  void turnsThatAreSlowerThanSleepingBecomeRare() {
    shareOfWaitsSpun(10_000, 200 * MICRO, 400 * MICRO);
    assertThat(shareOfWaitsSpun(100_000, 200 * MICRO, 400 * MICRO)).isBetween(0.0001, 0.04);
  }

  @Test
  void aPaceFromTheColdStartDoesNotExcuseSlowTurnsForever() {
    shareOfWaitsSpun(10_000, 900 * MICRO, 200 * MICRO);
    shareOfWaitsSpun(50_000, 30 * MICRO, 200 * MICRO);
    assertThat(shareOfWaitsSpun(100_000, 30 * MICRO, 200 * MICRO)).isLessThan(0.04);
  }

  @Test
  void workBetweenWaitsIsNotChargedToAQuickTurn() {
    for (int i = 0; i < 10_000; i++) {
      assertThat(account.allowsSpin()).isTrue();
      account.settleTurn(true, BURNT_NANOS, 10 * MICRO, 500 * MICRO);
    }
  }

  @Test
  void aTrialAfterALongBackOffOutlastsAFewCompilations() {
    shareOfWaitsSpun(200_000, 15 * MICRO, 3_000 * MICRO);
    while (account.allowsSpin()) {
      account.settleTurn(false, BURNT_NANOS, 3_000 * MICRO, 3_000 * MICRO);
    }
    while (!account.allowsSpin()) {
      backOff.time += 15 * MICRO;
    }
    assertThat(shareOfWaitsSpun(4, 15 * MICRO, 3_000 * MICRO)).isEqualTo(1);
  }

  @Test
  void betweenSlowWaitsTurnsCannotHideTheirDelay() {
    shareOfWaitsSpun(10_000, 10_000 * MICRO, 5_000 * MICRO);
    assertThat(shareOfWaitsSpun(100_000, 10_000 * MICRO, 5_000 * MICRO)).isLessThan(0.04);
  }

  @Test
  void aLoneStallDoesNotEndARunOfPayingTurns() {
    shareOfWaitsSpun(10_000, 200 * MICRO, 50 * MICRO);
    account.settleTurn(false, BURNT_NANOS, 1_000_000 * MICRO, 1_000_000 * MICRO);
    assertThat(account.allowsSpin()).isTrue();
  }

  @Test
  void spinsThroughAPeersWakeUpBecomeRareThoughTheySaveTime() {
    assertThat(shareOfPacedWaitsSpun(20 * MICRO, true)).isLessThan(0.03);
  }

  @Test
  void spinsAsLongForAPeerThatIsAtWorkGoOn() {
    assertThat(shareOfPacedWaitsSpun(20 * MICRO, false)).isEqualTo(1);
  }

  @Test
  void spinsThroughAWakeUpThatCostsLessThanSleepingGoOn() {
    assertThat(shareOfPacedWaitsSpun(5 * MICRO, true)).isEqualTo(1);
  }

  private double shareOfPacedWaitsSpun(long waitNanos, boolean peerSleeps) {
    int waits = 10_000;
    int spins = 0;
    for (int i = 0; i < waits; i++) {
      backOff.time += 1_000 * MICRO;
      if (account.allowsSpin()) {
        account.settle(true, waitNanos, peerSleeps);
        spins++;
      }
    }
    return (double) spins / waits;
  }

  private double shareOfWaitsSpun(int waits, long sleepingPace, long spinningPace) {
    int spins = 0;
    for (int i = 0; i < waits; i++) {
      if (account.allowsSpin()) {
        backOff.time += spinningPace;
        account.settleTurn(true, BURNT_NANOS, spinningPace, spinningPace);
        spins++;
      } else {
        backOff.time += sleepingPace;
      }
    }
    return (double) spins / waits;
  }
}
