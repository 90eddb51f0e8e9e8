package dev.shunt.bench;

import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Turns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Runs the variants of a workload in alternating rounds. */
record Runner(Setup setup) {
  private static final long WARM_POLL_MILLIS = 50;

  /** The same JVMs take one step after another, each on a new connection. */
  record Step(int size, long operations, Duration warmup, Duration duration) {}

  /** Returns a comparison for each step. */
  List<Comparison> compare(
      Workload workload, Collection<Variant> variants, int rounds, List<Step> steps)
      throws IOException, InterruptedException, Skipped {
    List<Map<Variant, List<Round>>> results = new ArrayList<>();
    steps.forEach(step -> results.add(new EnumMap<>(Variant.class)));
    for (int number = 1; number <= rounds; number++) {
      Map<Variant, List<Round>> inTurns =
          workload.turnMillis() > 0 ? runInTurns(workload, variants, steps) : Map.of();
      for (Variant variant : variants) {
        List<Round> taken =
            inTurns.containsKey(variant) ? inTurns.get(variant) : run(workload, variant, steps);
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
      return prepare(workload, variant, steps, Duration.ZERO).run();
    } finally {
      setup.scratch().endRound();
    }
  }

  private Map<Variant, List<Round>> runInTurns(
      Workload workload, Collection<Variant> variants, List<Step> steps)
      throws IOException, InterruptedException, Skipped {
    Duration each = steps.get(0).warmup().plus(steps.get(0).duration()).plus(workload.patience());
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      Map<Variant, Future<List<Round>>> running = new EnumMap<>(Variant.class);
      List<Path> directories = new ArrayList<>();
      for (Variant variant : variants) {
        Trial trial = prepare(workload, variant, steps, each.multipliedBy(variants.size() - 1L));
        Turns.invite(trial.directory());
        directories.add(trial.directory());
        Future<List<Round>> rounds = threads.submit(trial::run);
        running.put(variant, rounds);
        while (!Turns.isWarm(trial.directory())) {
          if (rounds.isDone()) {
            rounds.get();
            throw new IOException(workload + " cannot take turns");
          }
          Thread.sleep(WARM_POLL_MILLIS);
        }
      }
      Turns.begin(directories, Duration.ofMillis(workload.turnMillis()));
      Map<Variant, List<Round>> results = new EnumMap<>(Variant.class);
      for (Map.Entry<Variant, Future<List<Round>>> entry : running.entrySet()) {
        results.put(entry.getKey(), entry.getValue().get());
      }
      return results;
    } catch (ExecutionException failed) {
      throw new IOException(
          Objects.requireNonNullElse(failed.getCause(), failed).getMessage(), failed);
    } finally {
      // An interrupted trial ends its JVMs.
      threads.shutdownNow();
      threads.awaitTermination(1, TimeUnit.MINUTES);
      setup.scratch().endRound();
    }
  }

  private Trial prepare(Workload workload, Variant variant, List<Step> steps, Duration othersTime)
      throws IOException, InterruptedException, Skipped {
    Path directory = setup.scratch().newDirectory(variant.transport().isInSharedMemory());
    List<Plan> plans = new ArrayList<>();
    for (Step step : steps) {
      plans.add(
          new Plan(
              workload.name(),
              variant.transport(),
              step.size(),
              workload.count(),
              step.operations(),
              step.warmup(),
              step.duration(),
              plans.isEmpty() ? directory : Files.createTempDirectory(directory, "step")));
    }
    return new Trial(setup, workload, variant, setup.newLauncher(workload), plans, othersTime);
  }
}
