package dev.shunt.bench;

import static java.util.Objects.requireNonNullElse;

import dev.shunt.bench.Runner.Step;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** Decides what to run and for how long, where the user has not, and keeps the results. */
final class Session {
  /** Null leaves a choice to the defaults. */
  record Choices(
      @Nullable Integer rounds,
      @Nullable Duration warmup,
      @Nullable Duration duration,
      @Nullable Integer size,
      double scale) {}

  private static final int ROUNDS = 3;
  private static final int JOB_ROUNDS = 5;

  /** In the table of goals, a workload that warms up for this long gets one round. */
  private static final int SLOW_WARMUP_SECONDS = 10;

  private static final List<Integer> CHART_SIZES =
      List.of(8, 64, 256, 1 << 10, 4 << 10, 16 << 10, 64 << 10, 256 << 10, 1 << 20);

  /** The first change of size sets the JIT to work again. Later ones leave it only the loops. */
  private static final Duration CHART_WARMUP = Duration.ofMillis(400);

  private static final Duration CHART_DURATION = Duration.ofMillis(200);

  final List<Comparison> comparisons = new ArrayList<>();
  final List<Verdict> verdicts = new ArrayList<>();
  final List<Comparison> bySize = new ArrayList<>();

  private final Runner runner;
  private final Catalogue catalogue;
  private final Choices choices;
  private boolean failed;

  Session(Setup setup, Choices choices) {
    runner = new Runner(setup);
    catalogue = setup.catalogue();
    this.choices = choices;
  }

  /** Whether a round failed in the table of goals, which goes on regardless. */
  boolean failed() {
    return failed;
  }

  boolean ran(Variant variant) {
    return Stream.concat(comparisons.stream(), bySize.stream()).anyMatch(each -> each.has(variant));
  }

  void compare(List<Workload> workloads, Collection<Variant> variants)
      throws IOException, InterruptedException {
    for (Workload workload : workloads) {
      try {
        compare(workload, variants, workload.isWholeJob() ? JOB_ROUNDS : ROUNDS, 2);
      } catch (Skipped e) {
        skip(workload.name(), e.getMessage());
      }
    }
  }

  void judge(List<Goal> goals) throws InterruptedException {
    Map<String, Set<Variant>> needed = new LinkedHashMap<>();
    for (Goal goal : goals) {
      for (Goal.Run run : List.of(goal.reference(), goal.subject())) {
        needed
            .computeIfAbsent(run.workload(), unused -> EnumSet.noneOf(Variant.class))
            .add(run.variant());
      }
    }
    Map<String, Comparison> results = new HashMap<>();
    Map<String, String> excuses = new HashMap<>();
    for (Map.Entry<String, Set<Variant>> entry : needed.entrySet()) {
      String name = entry.getKey();
      try {
        Workload workload = catalogue.named(name);
        int rounds = workload.warmupSeconds() >= SLOW_WARMUP_SECONDS ? 1 : ROUNDS;
        results.put(name, compare(workload, entry.getValue(), rounds, 1));
      } catch (Skipped | TypeConversionException e) {
        skip(name, e.getMessage());
        excuses.put(name, "skipped");
      } catch (IOException e) {
        System.err.println("benchmarks: " + e.getMessage());
        excuses.put(name, "failed");
        failed = true;
      }
    }
    for (Goal goal : goals) {
      String excuse =
          excuses.getOrDefault(goal.workload(), excuses.get(goal.reference().workload()));
      if (excuse == null && !goal.reference().isIn(results)) {
        excuse = "skipped";
      }
      verdicts.add(
          excuse != null
              ? Verdict.unmeasured(goal, excuse)
              : Verdict.of(goal, catalogue.named(goal.workload()).figure(), results));
    }
  }

  /** Measures the blocking round trip at each of the chart's sizes. */
  void sweep(Collection<Variant> variants) throws IOException, InterruptedException {
    Workload workload = catalogue.named("blocking");
    List<Step> steps = new ArrayList<>();
    for (int size : CHART_SIZES) {
      Duration warmup =
          steps.size() < 2 ? Duration.ofSeconds(workload.warmupSeconds()) : CHART_WARMUP;
      steps.add(step(size, 0, warmup, CHART_DURATION));
    }
    try {
      bySize.addAll(
          runner.compare(
              workload,
              usable(workload, variants),
              requireNonNullElse(choices.rounds(), ROUNDS),
              steps));
    } catch (Skipped e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private Comparison compare(
      Workload workload, Collection<Variant> variants, int rounds, int seconds)
      throws IOException, InterruptedException, Skipped {
    Step step =
        step(
            workload.size() == 0 ? 0 : requireNonNullElse(choices.size(), workload.size()),
            (long) Math.ceil(workload.operations() * choices.scale()),
            Duration.ofSeconds(workload.warmupSeconds()),
            Duration.ofSeconds(Math.max(seconds, workload.leastSeconds())));
    Comparison comparison =
        runner
            .compare(
                workload,
                usable(workload, variants),
                requireNonNullElse(choices.rounds(), rounds),
                List.of(step))
            .get(0);
    comparisons.add(comparison);
    return comparison;
  }

  private List<Variant> usable(Workload workload, Collection<Variant> variants) throws Skipped {
    List<Variant> usable = new ArrayList<>();
    for (Variant variant : variants.stream().map(workload::inPlaceOf).distinct().toList()) {
      if (!workload.runsOn(variant)) {
        skip(workload + " on " + variant, "it has no such form");
      } else if (variant == Variant.AERON && runner.setup().aeronJava() == null) {
        skip(workload + " on " + variant, AeronJdk.LIMIT + "; start this jar on one, with --java");
      } else {
        usable.add(variant);
      }
    }
    if (usable.isEmpty()) {
      throw new Skipped("no variant is left");
    }
    return usable;
  }

  private Step step(int size, long operations, Duration warmup, Duration duration) {
    return new Step(
        size,
        operations,
        requireNonNullElse(choices.warmup(), warmup),
        requireNonNullElse(choices.duration(), duration));
  }

  private static void skip(String what, @Nullable String why) {
    System.err.println("benchmarks: skipped " + what + ": " + why);
  }
}
