package dev.shunt.bench;

import dev.shunt.bench.work.Figure;
import dev.shunt.bench.work.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** All variants of one workload. The field names are those of the JSON output. */
record Comparison(String workload, int size, String figure, List<Summary> variants) {

  /**
   * One variant over all rounds.
   *
   * @param overall the median of the rounds, except for the totals and the maximum
   * @param ratio plain TCP's figure over this one's, so higher is better; null if there is none
   * @param neighbourRate the computations a second of the CPU-bound neighbour, if there is one
   * @param neighbourRatio that over its rate beside plain TCP
   */
  record Summary(
      String variant,
      Measurement overall,
      @Nullable Double ratio,
      @Nullable Double ringShare,
      Set<String> tcpReasons,
      List<Measurement> rounds,
      @Nullable Double neighbourRate,
      @Nullable Double neighbourRatio) {}

  boolean has(Variant variant) {
    return variants.stream().anyMatch(summary -> summary.variant().equals(variant.toString()));
  }

  Summary of(Variant variant) {
    return variants.stream()
        .filter(summary -> summary.variant().equals(variant.toString()))
        .findFirst()
        .orElseThrow();
  }

  static Comparison of(Workload workload, int size, Map<Variant, List<Round>> rounds) {
    Figure figure = workload.figure();
    List<Round> plain = rounds.get(Variant.TCP);
    double baseline = plain == null ? 0 : figure.of(combine(measurements(plain)));
    double neighbourBaseline = plain == null ? 0 : median(plain, Round::neighbourRate);
    List<Summary> summaries = new ArrayList<>();
    rounds.forEach(
        (variant, own) -> {
          Measurement overall = combine(measurements(own));
          Traffic traffic = own.stream().map(Round::traffic).reduce(Traffic.NONE, Traffic::plus);
          Double ratio =
              baseline > 0 && figure.of(overall) > 0 ? baseline / figure.of(overall) : null;
          double neighbourRate = median(own, Round::neighbourRate);
          summaries.add(
              new Summary(
                  variant.toString(),
                  overall,
                  ratio,
                  traffic.ringShare(),
                  traffic.reasons(),
                  measurements(own),
                  workload.neighbourThreads() > 0 ? neighbourRate : null,
                  neighbourBaseline > 0 ? neighbourRate / neighbourBaseline : null));
        });
    return new Comparison(workload.toString(), size, figure.toString(), summaries);
  }

  private static List<Measurement> measurements(List<Round> rounds) {
    return rounds.stream().map(Round::measurement).toList();
  }

  private static Measurement combine(List<Measurement> rounds) {
    return new Measurement(
        rounds.stream().mapToLong(Measurement::operations).sum(),
        median(rounds, Measurement::medianNanos),
        median(rounds, Measurement::meanNanos),
        median(rounds, Measurement::p99Nanos),
        rounds.stream().mapToLong(Measurement::maxNanos).max().orElseThrow(),
        rounds.stream().mapToLong(Measurement::stalls).sum(),
        median(rounds, Measurement::cpuNanos),
        median(rounds, Measurement::allocatedBytes));
  }

  private static <T> double median(List<T> rounds, ToDoubleFunction<T> field) {
    double[] sorted = rounds.stream().mapToDouble(field).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
