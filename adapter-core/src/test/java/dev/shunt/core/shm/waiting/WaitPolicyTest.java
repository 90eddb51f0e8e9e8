package dev.shunt.core.shm.waiting;

import static dev.shunt.core.shm.waiting.Simulation.MICRO;
import static dev.shunt.core.shm.waiting.Simulation.MILLI;
import static dev.shunt.core.shm.waiting.Simulation.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WaitPolicyTest {
  private static final long RUN_NANOS = 2 * SECOND;
  private static final long TIME_SLICE = 3 * MILLI;

  private enum Outcome {
    /** Nearly every wait spins. */
    SPINS,
    /** Nearly every wait sleeps at once, and spinning loses under a tenth of the time. */
    SLEEPS
  }

  private record Situation(String name, Outcome outcome, Consumer<Simulation> setUp) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Situation> situations() {
    return Stream.of(
        spins("a quick peer on a core of its own", it -> {}),
        spins("a peer on the same core", it -> it.yieldNanos = time -> 4 * MICRO),
        spins("a peer that computes for 60 us", it -> it.answerNanos = request -> 60 * MICRO),
        spins(
            "a pool of eight that take turns",
            it -> {
              it.yieldNanos = time -> 150 * MICRO;
              it.answerNanos = request -> 120 * MICRO;
            }),
        spins(
            "the JIT takes this core",
            it -> {
              it.yieldNanos = time -> TIME_SLICE;
              it.compiling = 0.5;
            }),
        spins(
            "a collection of 150 ms twice a second",
            it -> it.yieldNanos = time -> time % (SECOND / 2) < MILLI ? 150 * MILLI : 400),
        spins(
            "late answers where a sleep is dear",
            it -> {
              it.answerNanos = WaitPolicyTest::oftenLate;
              it.sendNanos = 30 * MICRO;
            }),
        sleeps(
            "the same where a sleep is cheap",
            it -> {
              it.answerNanos = WaitPolicyTest::oftenLate;
              it.sendNanos = MICRO;
            }),
        sleeps("a peer that needs 1 ms", it -> it.answerNanos = request -> MILLI),
        sleeps(
            "one request a millisecond",
            it -> {
              it.gapNanos = MILLI;
              it.answerNanos = request -> 20 * MICRO;
            }),
        sleeps("a CPU-bound thread on this core", it -> it.yieldNanos = time -> TIME_SLICE),
        sleeps(
            "that thread, while the JIT has a third of the cores",
            it -> {
              it.yieldNanos = time -> TIME_SLICE;
              it.compiling = 0.33;
            }),
        sleeps(
            "a quota that stops the process for half of each 100 ms, after slow answers",
            it -> {
              it.answerNanos = request -> 60 * MICRO;
              it.yieldNanos = time -> time % (100 * MILLI) < 50 * MILLI ? 400 : 50 * MILLI;
            }),
        sleeps("spin=0us", it -> it.options = "spin=0us"),
        spins(
            "backoff=false, with a slow peer and a CPU-bound thread",
            it -> {
              it.options = "backoff=false";
              it.answerNanos = request -> 10 * MILLI;
              it.yieldNanos = time -> TIME_SLICE;
            }));
  }

  @ParameterizedTest
  @MethodSource("situations")
  void settlesOnWhatPays(Situation situation) throws IOException {
    Simulation simulation = new Simulation();
    situation.setUp().accept(simulation);

    simulation.run(RUN_NANOS).run(RUN_NANOS);

    double spinning = (double) simulation.spins / simulation.waits;
    if (situation.outcome() == Outcome.SPINS) {
      assertThat(spinning).isGreaterThan(0.95);
    } else {
      assertThat(spinning).isLessThan(0.1);
      assertThat((double) simulation.lostNanos / RUN_NANOS).isLessThan(0.1);
    }
  }

  @Test
  void aQuickPeerIsOnTheRingWithinAMillisecond() throws IOException {
    assertThat(new Simulation().run(MILLI).ringShare()).isGreaterThan(0.95);
  }

  @Test
  void aNeighbourCostsTheSavingsAtFirstAndTheRingReturnsWhenItLeaves() throws IOException {
    Simulation simulation = new Simulation().run(SECOND);

    simulation.yieldNanos = time -> TIME_SLICE;
    assertThat(simulation.run(SECOND).lostNanos).isLessThan(SECOND / 3);
    assertThat(simulation.run(5 * SECOND).policy().isResting()).isTrue();
    assertThat(simulation.policy().hasRestedLately()).isTrue();

    simulation.yieldNanos = time -> 400;
    assertThat(simulation.run(4 * SECOND).run(SECOND).ringShare()).isGreaterThan(0.99);
    assertThat(simulation.policy().isResting()).isFalse();
    assertThat(simulation.policy().hasRestedLately()).isFalse();
  }

  @Test
  void itEstimatesTheSleepsThatItSavedAndTheTimeThatItSpun() throws IOException {
    Simulation quick = new Simulation().run(SECOND);
    assertThat(quick.policy().savedNanos())
        .isCloseTo(quick.savedSleeps * 2 * quick.sendNanos, withinPercentage(10));
    assertThat(quick.policy().spunNanos()).isCloseTo(quick.spins * 3 * MICRO, withinPercentage(10));
    assertThat(quick.policy().hasRestedLately()).isFalse();

    Simulation slow = new Simulation();
    slow.answerNanos = request -> MILLI;
    assertThat(slow.run(SECOND).policy().savedNanos()).isZero();
    assertThat(slow.policy().spunNanos()).isCloseTo(slow.lostNanos, withinPercentage(10));
  }

  @Test
  void theRingReturnsWhenASlowPeerSpeedsUp() throws IOException {
    Simulation simulation = new Simulation();
    simulation.answerNanos = request -> MILLI;
    assertThat(simulation.run(10 * SECOND).savedSleeps).isZero();

    simulation.answerNanos = request -> 3 * MICRO;
    assertThat(simulation.run(20 * MILLI).run(20 * MILLI).ringShare()).isGreaterThan(0.99);
  }

  @ParameterizedTest
  @CsvSource({"4096, true", "4, false"})
  void aWriterKeepsWaitingForALateReaderIfEachRingfulSavesManySends(int writes, boolean spins)
      throws IOException {
    Simulation sharedCore = new Simulation();
    sharedCore.yieldNanos = time -> 2 * MICRO;
    Spinner writer = new Spinner(sharedCore.run(MILLI).policy(), null);

    int spun = 0;
    for (int ringful = 0; ringful < 200; ringful++) {
      writer.credit(writes);
      if (writer.begin(Long.MAX_VALUE, 0)) {
        spun++;
        while (writer.pause()) {
          // The reader is always too late.
        }
        writer.end(false);
      }
    }

    assertThat(spun).isBetween(spins ? 200 : 1, spins ? 200 : 60);
  }

  @Test
  void threadsThatLoseTheSameTimeAreChargedOnce() throws IOException {
    WaitPolicy policy = new Simulation().run(0).policy();

    for (int thread = 0; thread < 64; thread++) {
      policy.noteStall(0, 40 * MILLI);
    }
    assertThat(policy.isResting()).isFalse();

    policy.noteStall(40 * MILLI, 80 * MILLI);
    assertThat(policy.isResting()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"3, false", "20, true"})
  void aThreadMayQueueBehindItsOwnPoolUnlessItStarves(int stallMillis, boolean rests)
      throws IOException {
    WaitPolicy policy = new Simulation().run(0).policy();
    WaitPolicy.Account other = new WaitPolicy.Account();

    for (long end = stallMillis * MILLI; end < 200 * MILLI; end += stallMillis * MILLI) {
      assertThat(
              policy.clearlyAllowsSpin(other, end - 100 * MICRO)
                  || policy.allowsSpin(other, end - 100 * MICRO)
                  || rests)
          .isTrue();
      policy.noteStall(end - stallMillis * MILLI, end);
    }

    assertThat(policy.isResting()).isEqualTo(rests);
  }

  /** One answer in ten is too late for a spin. */
  private static long oftenLate(long request) {
    return request % 10 == 9 ? 300 * MICRO : 3 * MICRO;
  }

  private static Situation spins(String name, Consumer<Simulation> setUp) {
    return new Situation(name, Outcome.SPINS, setUp);
  }

  private static Situation sleeps(String name, Consumer<Simulation> setUp) {
    return new Situation(name, Outcome.SLEEPS, setUp);
  }
}
