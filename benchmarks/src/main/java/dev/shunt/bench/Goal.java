package dev.shunt.bench;

import dev.shunt.bench.Comparison.Summary;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A row of the table of goals: a bound on one ratio of one workload's adapter variant. */
record Goal(String workload, String work, Ratio ratio, double bound) {
  private static final String BLOCKING = "64-byte round trip, blocking";
  private static final String SELECTOR = "64-byte round trip, selector";
  private static final double NO_SLOWER = 0.95;
  private static final double WHEN_CROWDED = 0.9;

  static final List<Goal> ALL =
      List.of(
          new Goal("blocking", BLOCKING, Ratio.TO_AERON, 1.5),
          new Goal("blocking", BLOCKING, Ratio.TAIL, 0.1),
          new Goal("selector", SELECTOR, Ratio.TO_AERON, 1.5),
          new Goal("selector", SELECTOR, Ratio.TAIL, 0.1),
          new Goal("stream-small", "Stream of 64-byte writes", Ratio.GAIN, 30),
          new Goal("stream-large", "Stream of 64 KiB writes", Ratio.GAIN, 5),
          new Goal("netty", "Netty echo", Ratio.GAIN, 25),
          new Goal("netty-epoll", "Netty echo on epoll", Ratio.GAIN, 10),
          new Goal("h2", "H2 query", Ratio.GAIN, 15),
          new Goal("jetty", "Jetty GET", Ratio.GAIN, 8),
          new Goal("grpc", "gRPC call", Ratio.GAIN, 3),
          new Goal("crowd-1000", "Among 1,000 idle connections", Ratio.TO_ALONE, 2),
          new Goal("crowd-10000", "Among 10,000 idle connections", Ratio.TO_ALONE, 2),
          new Goal("crowd-10000-paired", "Among 10,000 idle, paired ones", Ratio.TO_ALONE, 2),
          new Goal("one-core", "Both ends on one core", Ratio.GAIN, 2),
          new Goal("threads", "64 busy threads a side", Ratio.GAIN, NO_SLOWER),
          new Goal("no-agent-peer", "A peer with no agent", Ratio.GAIN, NO_SLOWER),
          new Goal("connect", "One request per connection", Ratio.GAIN, NO_SLOWER),
          new Goal("kafka", "Kafka's throughput", Ratio.GAIN, NO_SLOWER),
          new Goal("paced", "One request a millisecond", Ratio.CPU, 1.2),
          new Goal("neighbour-1", "Beside one CPU-bound thread", Ratio.GAIN, WHEN_CROWDED),
          new Goal("neighbour-1", "That neighbour", Ratio.NEIGHBOUR, WHEN_CROWDED),
          new Goal("neighbour-2", "Beside two CPU-bound threads", Ratio.GAIN, WHEN_CROWDED),
          new Goal("neighbour-2", "That neighbour", Ratio.NEIGHBOUR, WHEN_CROWDED),
          new Goal("quota", "Under a quota of one CPU", Ratio.GAIN, WHEN_CROWDED),
          new Goal(
              "quota-neighbour", "Sharing that quota with a neighbour", Ratio.GAIN, WHEN_CROWDED),
          new Goal("quota-neighbour", "That neighbour", Ratio.NEIGHBOUR, WHEN_CROWDED));

  /** What the adapter is compared by, and with. */
  enum Ratio {
    GAIN("at least %s× TCP"),
    NEIGHBOUR("at least %s× its work beside TCP"),
    TO_AERON("median at most %s× Aeron's"),
    TAIL("99th percentile at most %s× TCP's"),
    TO_ALONE("median at most %s× that alone"),
    CPU("CPU per request at most %s× TCP's");

    final String wording;

    Ratio(String wording) {
      this.wording = wording;
    }
  }

  /** One variant of one workload. */
  record Run(String workload, Variant variant) {
    boolean isIn(Map<String, Comparison> results) {
      Comparison comparison = results.get(workload);
      return comparison != null && comparison.has(variant);
    }

    Summary in(Map<String, Comparison> results) {
      return Objects.requireNonNull(results.get(workload)).of(variant);
    }
  }

  Run subject() {
    return new Run(workload, Variant.ADAPTER);
  }

  Run reference() {
    return switch (ratio) {
      // A spinning subscriber has no selector to wait in.
      case TO_AERON -> new Run("blocking", Variant.AERON);
      case TO_ALONE -> new Run("selector", Variant.ADAPTER);
      case GAIN, NEIGHBOUR, TAIL, CPU -> new Run(workload, Variant.TCP);
    };
  }
}
