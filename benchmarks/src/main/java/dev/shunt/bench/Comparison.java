package dev.shunt.bench;

import dev.shunt.bench.work.Figure;
import dev.shunt.bench.work.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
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
    List<Round> plain = rounds.getOrDefault(Variant.TCP, List.of());
    List<Summary> summaries = new ArrayList<>();
    rounds.forEach(
        (variant, own) -> {
          Measurement overall = combine(measurements(own));
          Traffic traffic = own.stream().map(Round::traffic).reduce(Traffic.NONE, Traffic::plus);
          summaries.add(
              new Summary(
                  variant.toString(),
                  overall,
                  ratio(workload, plain, own, round -> figure.of(round.measurement())),
                  traffic.ringShare(),
                  traffic.reasons(),
                  measurements(own),
                  workload.neighbourThreads() > 0 ? median(own, Round::neighbourRate) : null,
                  ratio(workload, own, plain, Round::neighbourRate)));
        });
    return new Comparison(workload.toString(), size, figure.toString(), summaries);
  }

  /** Rounds taken in turns shared the machine's mood, so each is compared with its partner. */
  private static @Nullable Double ratio(
      Workload workload, List<Round> above, List<Round> below, ToDoubleFunction<Round> field) {
    if (above.isEmpty() || below.isEmpty()) {
      return null;
    }
    double ratio =
        workload.turnMillis() > 0
            ? median(
                IntStream.range(0, above.size()).boxed().toList(),
                i -> field.applyAsDouble(above.get(i)) / field.applyAsDouble(below.get(i)))
            : median(above, field) / median(below, field);
    return ratio > 0 && Double.isFinite(ratio) ? ratio : null;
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
