package dev.shunt.bench;

import static java.util.Objects.requireNonNullElse;

import dev.shunt.bench.Runner.Step;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
  private static final int MEASURED_SECONDS = 2;

  private static final List<Integer> CHART_SIZES =
      List.of(8, 64, 256, 1 << 10, 4 << 10, 16 << 10, 64 << 10, 256 << 10, 1 << 20);

  /** The first change of size sets the JIT to work again. Later ones leave it only the loops. */
  private static final Duration CHART_WARMUP = Duration.ofMillis(400);

  private static final Duration CHART_DURATION = Duration.ofMillis(200);

  final List<Comparison> comparisons = new ArrayList<>();

  final List<Comparison> bySize = new ArrayList<>();

  private final Runner runner;
  private final Catalogue catalogue;
  private final Choices choices;

  Session(Setup setup, Choices choices) {
    runner = new Runner(setup);
    catalogue = setup.catalogue();
    this.choices = choices;
  }

  boolean ran(Variant variant) {
    return Stream.concat(comparisons.stream(), bySize.stream()).anyMatch(each -> each.has(variant));
  }

  void compare(List<Workload> workloads, Collection<Variant> variants)
      throws IOException, InterruptedException {
    for (Workload workload : workloads) {
      try {
        compare(workload, variants.isEmpty() ? workload.defaultVariants() : variants);
      } catch (Skipped e) {
        skip(workload.name(), e.getMessage());
      }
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

  private void compare(Workload workload, Collection<Variant> variants)
      throws IOException, InterruptedException, Skipped {
    Step step =
        step(
            workload.size() == 0 ? 0 : requireNonNullElse(choices.size(), workload.size()),
            (long) Math.ceil(workload.operations() * choices.scale()),
            Duration.ofSeconds(workload.warmupSeconds()),
            Duration.ofSeconds(Math.max(MEASURED_SECONDS, workload.leastSeconds())));
    comparisons.addAll(
        runner.compare(
            workload,
            usable(workload, variants),
            requireNonNullElse(choices.rounds(), workload.isWholeJob() ? JOB_ROUNDS : ROUNDS),
            List.of(step)));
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
