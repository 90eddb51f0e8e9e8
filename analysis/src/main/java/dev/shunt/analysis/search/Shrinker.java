package dev.shunt.analysis.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Looks for the fewest faults under which the command still fails, in a bounded number of runs. */
public final class Shrinker {
  /** Runs the command. */
  @FunctionalInterface
  interface Trial {
    Outcome run(Schedule schedule) throws IOException, InterruptedException;
  }

  /**
   * What is left of a failure.
   *
   * @param failure the smallest failing run
   * @param pinned whether its rules name single faults, rather than rates and a seed
   * @param minimal false if the runs were used up first
   */
  public record Result(Outcome failure, boolean pinned, boolean minimal, int runs) {}

  private static final int GUESSES = 4;
  private static final int TRIES_WHEN_FLAKY = 3;

  private final Trial trial;
  private final int maxRuns;
  private Outcome failure;
  private int runs;
  private int tries = 1;
  private boolean cutShort;

  Shrinker(Trial trial, Outcome failure, int maxRuns) {
    this.trial = trial;
    this.failure = failure;
    this.maxRuns = maxRuns;
  }

  Result shrink() throws IOException, InterruptedException {
    for (String suspect : suspects(failure.faults())) {
      if (fails(List.of(suspect))) {
        return new Result(failure, true, true, runs);
      }
    }
    List<String> all = firedRules();
    // Connections that are opened concurrently swap labels from run to run.
    boolean pinned = reproduces(all) || reproduces(onAnyConnection(all));
    if (!pinned) {
      tries = TRIES_WHEN_FLAKY;
    }
    reduce();
    return new Result(failure, pinned, !cutShort, runs);
  }

  /**
   * A careless call seldom survives a fault, so its stack has few; and a program seldom runs on for
   * long afterwards. So take each stack's last fault, by turns the rarest and the latest.
   */
  static List<String> suspects(List<Fault> faults) {
    Map<List<Object>, List<Fault>> byCall = new LinkedHashMap<>();
    for (int i = faults.size() - 1; i >= 0; i--) {
      Fault fault = faults.get(i);
      byCall
          .computeIfAbsent(List.of(fault.kind(), fault.site().stack()), call -> new ArrayList<>())
          .add(fault);
    }
    List<List<Fault>> latest = List.copyOf(byCall.values());
    List<List<Fault>> rarest = latest.stream().sorted(Comparator.comparingInt(List::size)).toList();
    Set<String> suspects = new LinkedHashSet<>();
    for (int i = 0; i < latest.size(); i++) {
      suspects.add(rarest.get(i).get(0).rule());
      suspects.add(latest.get(i).get(0).rule());
    }
    return suspects.stream().limit(GUESSES).toList();
  }

  /** If it takes more than one try, the failure is flaky, and one pass proves little hereafter. */
  private boolean reproduces(List<String> rules) throws IOException, InterruptedException {
    for (int attempt = 0; attempt < TRIES_WHEN_FLAKY; attempt++) {
      if (fails(rules)) {
        tries = attempt == 0 ? 1 : TRIES_WHEN_FLAKY;
        return true;
      }
    }
    return false;
  }

  /** Delta debugging: drops ever smaller parts, the earliest first. */
  private void reduce() throws IOException, InterruptedException {
    int parts = 2;
    while (rules().size() > 1 && !cutShort) {
      List<String> rules = rules();
      parts = Math.min(parts, rules.size());
      if (dropsAPart(rules, parts)) {
        parts = Math.max(2, parts - 1);
      } else if (parts == rules.size()) {
        return;
      } else {
        parts *= 2;
      }
    }
  }

  private boolean dropsAPart(List<String> rules, int parts)
      throws IOException, InterruptedException {
    long size = rules.size();
    for (int part = 0; part < parts && !cutShort; part++) {
      List<String> rest = new ArrayList<>(rules);
      rest.subList((int) (size * part / parts), (int) (size * (part + 1) / parts)).clear();
      if (fails(Collections.unmodifiableList(rest))) {
        return true;
      }
    }
    return false;
  }

  private boolean fails(List<String> rules) throws IOException, InterruptedException {
    for (int attempt = 0; attempt < tries; attempt++) {
      if (runs == maxRuns) {
        cutShort = true;
        return false;
      }
      runs++;
      Outcome outcome = trial.run(failure.schedule().with(rules));
      if (outcome.failed()) {
        failure = outcome;
        return true;
      }
    }
    return false;
  }

  private List<String> rules() {
    return failure.schedule().rules();
  }

  private List<String> firedRules() {
    return failure.faults().stream().map(Fault::rule).distinct().toList();
  }

  private static List<String> onAnyConnection(List<String> rules) {
    // Without a connection, a connect's rule would fall back to its default rate.
    return rules.stream()
        .map(rule -> rule.replaceFirst(":connection=\\w+", rule.contains(":at=") ? "" : ":rate=1"))
        .distinct()
        .toList();
  }
}
