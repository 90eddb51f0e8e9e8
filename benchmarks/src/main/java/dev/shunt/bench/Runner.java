package dev.shunt.bench;

import dev.shunt.bench.work.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs the variants of a workload in alternating rounds. */
record Runner(Setup setup) {
  /** The same JVMs take one step after another, each on a new connection. */
  record Step(int size, Duration warmup, Duration duration) {}

  /** Returns a comparison for each step. */
  List<Comparison> compare(
      Workload workload, Collection<Variant> variants, int rounds, List<Step> steps)
      throws IOException, InterruptedException, Skipped {
    List<Map<Variant, List<Round>>> results = new ArrayList<>();
    steps.forEach(step -> results.add(new EnumMap<>(Variant.class)));
    for (int number = 1; number <= rounds; number++) {
      for (Variant variant : variants) {
        List<Round> taken = run(workload, variant, steps);
        for (int i = 0; i < steps.size(); i++) {
          results.get(i).computeIfAbsent(variant, unused -> new ArrayList<>()).add(taken.get(i));
        }
        System.err.printf(
            "%-18s round %d/%d  %-8s %s %s%n",
            workload,
            number,
            rounds,
            variant,
            workload.figure(),
            taken.stream()
                .map(round -> Table.figure(workload.figure(), round.measurement()))
                .collect(Collectors.joining(", ")));
      }
    }
    List<Comparison> comparisons = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      comparisons.add(Comparison.of(workload, steps.get(i).size(), results.get(i)));
    }
    return comparisons;
  }

  private List<Round> run(Workload workload, Variant variant, List<Step> steps)
      throws IOException, InterruptedException, Skipped {
    try {
      Path directory = setup.scratch().newDirectory(variant.transport().isInSharedMemory());
      List<Plan> plans = new ArrayList<>();
      for (Step step : steps) {
        plans.add(
            new Plan(
                workload.name(),
                variant.transport(),
                step.size(),
                workload.count(),
                step.warmup(),
                step.duration(),
                plans.isEmpty() ? directory : Files.createTempDirectory(directory, "step")));
      }
      return new Trial(setup, workload, variant, setup.newLauncher(workload), plans).run();
    } finally {
      setup.scratch().endRound();
    }
  }
}
