package dev.shunt.core.shm.waiting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class BackOffTest {
  private static final long MICRO = 1_000;
  private static final long FIRST_NANOS = 1 << 21;

  private final SimulatedBackOff backOff = new SimulatedBackOff(23_456_789);

  @Test
  void backOffsGrowToAboutASecondAndNoFurther() {
    assertThat(nextBackOff()).isLessThan(2 * FIRST_NANOS);
    repeatBackOffs(20);
    assertThat(nextBackOff()).isBetween(500_000 * MICRO, 1_700_000 * MICRO);
  }

  @Test
  void forgivenTheyAreShortAgain() {
    repeatBackOffs(20);
    backOff.forgive();
    assertThat(nextBackOff()).isLessThan(2 * FIRST_NANOS);
  }

  @Test
  void waitersThatBeganInOneRoundTryAgainTogether() {
    SimulatedBackOff later = new SimulatedBackOff(backOff.time + 20_000 * MICRO);
    backOff.begin(1 << 28);
    later.begin(1 << 28);
    backOff.sitOut(10 * MICRO);
    later.sitOut(13 * MICRO);
    assertThat(later.time).isCloseTo(backOff.time, within(250 * MICRO));
  }

  @Test
  void aSlowWaiterSitsOutWaitsAndNotOnlyTime() {
    repeatBackOffs(20);
    backOff.begin(FIRST_NANOS);
    backOff.sitOut(1_000_000 * MICRO);
    assertThat(backOff.waits()).isGreaterThan(500);
  }

  @Test
  void encouragementCutsOnlyTheSecondHalf() {
    long round = 1 << 28;
    backOff.begin(round);
    assertThat(sitOutEncouraged(backOff)).isBetween(round / 4, round * 3 / 4);
  }

  @Test
  void encouragedWaitersTryAgainTogetherToo() {
    SimulatedBackOff later = new SimulatedBackOff(backOff.time + 20_000 * MICRO);
    backOff.begin(1 << 28);
    later.begin(1 << 28);
    sitOutEncouraged(backOff);
    sitOutEncouraged(later);
    assertThat(later.time).isCloseTo(backOff.time, within(10 * MICRO));
  }

  @Test
  void anIdleSpellHardlyChangesThePace() {
    backOff.begin(1 << 28);
    for (int i = 0; i < 1_600; i++) {
      backOff.time += i == 1_590 ? 10_000_000 * MICRO : 50 * MICRO;
      backOff.countWait();
    }
    assertThat(backOff.paceNanos()).isBetween(50 * MICRO, 60 * MICRO);
  }

  private static long sitOutEncouraged(SimulatedBackOff waiter) {
    long start = waiter.time;
    do {
      waiter.time += 10 * MICRO;
      waiter.encourage();
    } while (!waiter.countWait());
    return waiter.time - start;
  }

  private void repeatBackOffs(int count) {
    for (int i = 0; i < count; i++) {
      nextBackOff();
    }
  }

  private long nextBackOff() {
    backOff.begin(FIRST_NANOS);
    return backOff.sitOut(20 * MICRO);
  }
}
