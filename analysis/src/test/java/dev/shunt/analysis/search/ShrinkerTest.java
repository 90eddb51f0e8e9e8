package dev.shunt.analysis.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.analysis.explain.Explanation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShrinkerTest {
  private static final Fault.Site LOOP = site("a.Client.readFully(Client.java:9)");
  private static final Schedule SEEDED =
      new Schedule("", List.of("split", "merge", "delay"), 7, false);
  private static final List<Fault> FAULTS =
      IntStream.range(0, 1000).mapToObj(at -> fault(at, LOOP)).toList();

  private final AtomicInteger runs = new AtomicInteger();

  @Test
  void suspectsTheRarestStackFirst() {
    Fault careless = fault(2, site("a.Client.readOnce(Client.java:20)"));
    List<Fault> faults = List.of(fault(1, LOOP), careless, fault(3, LOOP), fault(4, LOOP));

    assertThat(Shrinker.suspects(faults)).containsExactly(careless.rule(), rule(4));
  }

  @Test
  void findsOneFaultAmongItsLikes() throws Exception {
    Shrinker.Result result = shrink(60, rules -> rules.contains(rule(377)));

    assertThat(result.failure().schedule().rules()).containsExactly(rule(377));
    assertThat(result.minimal()).isTrue();
    assertThat(runs).hasValueLessThanOrEqualTo(22);
  }

  @Test
  void keepsTwoFaultsThatFailOnlyTogether() throws Exception {
    List<String> pair = List.of(rule(100), rule(900));
    Shrinker.Result result = shrink(100, rules -> rules.containsAll(pair));

    assertThat(result.failure().schedule().rules()).isEqualTo(pair);
    assertThat(result.minimal()).isTrue();
  }

  @Test
  void shrinksAFailureThatComesEveryThirdTime() throws Exception {
    AtomicInteger chances = new AtomicInteger();
    Shrinker.Result result =
        shrink(100, rules -> rules.contains(rule(377)) && chances.incrementAndGet() % 3 == 0);

    assertThat(result.failure().schedule().rules()).containsExactly(rule(377));
  }

  @Test
  void letsGoOfLabelsThatChange() throws Exception {
    String anywhere = "short-read:at=377:process=app";
    Shrinker.Result result = shrink(60, rules -> rules.contains(anywhere));

    assertThat(result.failure().schedule().rules()).containsExactly(anywhere);
  }

  @Test
  void fallsBackOnTheSeedWhenPinnedFaultsDoNotFail() throws Exception {
    Shrinker.Result result = shrink(60, rules -> rules.contains("merge"));

    assertThat(result.failure().schedule()).isEqualTo(SEEDED.with(List.of("merge")));
    assertThat(result.pinned()).isFalse();
  }

  @Test
  void stopsAtItsBoundWithARunThatFailed() throws Exception {
    Shrinker.Result result = shrink(5, rules -> rules.contains(rule(377)));

    assertThat(runs).hasValue(5);
    assertThat(result.minimal()).isFalse();
    assertThat(result.failure().schedule().rules()).contains(rule(377)).hasSizeLessThan(1000);
  }

  private Shrinker.Result shrink(int maxRuns, Predicate<List<String>> fails) throws Exception {
    Shrinker.Trial trial =
        schedule -> {
          runs.incrementAndGet();
          return outcome(schedule, fails.test(schedule.rules()) ? 1 : 0);
        };
    return new Shrinker(trial, outcome(SEEDED, 1), maxRuns).shrink();
  }

  private static Outcome outcome(Schedule schedule, int status) {
    return new Outcome(
        schedule,
        Outcome.Ending.EXITED,
        status,
        Duration.ZERO,
        new Survey(List.of(), List.of(), List.of(), FAULTS, FAULTS.size(), 0),
        Explanation.NOTHING,
        Aftermath.NONE,
        null,
        List.of());
  }

  private static String rule(int at) {
    return fault(at, LOOP).rule();
  }

  private static Fault fault(int at, Fault.Site site) {
    return new Fault("short-read:connection=d1:at=" + at, site);
  }

  private static Fault.Site site(String frame) {
    return new Fault.Site("app", "app", "main", List.of(frame));
  }
}
