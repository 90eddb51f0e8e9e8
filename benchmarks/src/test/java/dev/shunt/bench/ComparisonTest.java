package dev.shunt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.bench.Comparison.Summary;
import dev.shunt.bench.work.Measurement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static Workload workload(String name) throws IOException {
    return new Catalogue(Path.of("none")).named(name);
  }

  private static Round round(double median, Traffic traffic) {
    return new Round(
        new Measurement(10, median, 500, 2 * median, (long) (3 * median), 1, 7, 0), traffic, 0);
  }

  private static Summary adapter(Workload workload) {
    Map<Variant, List<Round>> rounds = new EnumMap<>(Variant.class);
    rounds.put(Variant.TCP, List.of(round(900, Traffic.NONE), round(300, Traffic.NONE)));
    rounds.put(
        Variant.ADAPTER,
        List.of(
            round(5000, new Traffic(0, 10, Set.of())),
            round(10, new Traffic(20, 0, Set.of())),
            round(20, new Traffic(10, 0, Set.of()))));
    return Comparison.of(workload, 64, rounds).variants().get(1);
  }

  @Test
  void anOutlyingRoundMovesTheMaximumButNotTheMedians() throws IOException {
    assertThat(adapter(workload("blocking")).overall())
        .isEqualTo(new Measurement(30, 20, 500, 40, 15000, 3, 7, 0));
  }

  @Test
  void theRatioComparesTheWorkloadsOwnFigure() throws IOException {
    assertThat(adapter(workload("blocking")).ratio()).isEqualTo(30);
    assertThat(adapter(workload("stream-small")).ratio()).isEqualTo(1);
    assertThat(adapter(workload("allocation")).ratio()).isNull();
  }

  @Test
  void roundsTakenInTurnsAreComparedWithTheirPartners() throws IOException {
    Map<Variant, List<Round>> rounds = new EnumMap<>(Variant.class);
    rounds.put(Variant.TCP, List.of(withMean(100), withMean(200), withMean(400)));
    rounds.put(Variant.ADAPTER, List.of(withMean(100), withMean(400), withMean(400)));
    assertThat(Comparison.of(workload("connect"), 64, rounds).of(Variant.ADAPTER).ratio())
        .isEqualTo(1);
    assertThat(Comparison.of(workload("quota"), 64, rounds).of(Variant.ADAPTER).ratio())
        .isEqualTo(0.5);
  }

  private static Round withMean(double mean) {
    return new Round(new Measurement(10, 0, mean, 0, 0, 0, 0, 0), Traffic.NONE, 0);
  }

  @Test
  void theRowShowsTheRingsShareOfAllRounds() throws IOException {
    assertThat(
            Table.row(workload("blocking"), 64, adapter(workload("blocking")))
                .replaceAll(" +", " "))
        .isEqualTo("blocking adapter 20.0 ns 40.0 ns 15.0 us 3 7.00 ns 0.00 B 75.0% 30.00x");
  }

  @Test
  void trafficCountsEachByteAtItsSenderOnly() {
    String start = "client: shunt INFO [End] connection local=127.0.0.1:1 peer=127.0.0.1:2 ";
    Traffic traffic =
        Traffic.parse(
            List.of(
                start + "sent.ring=90 sent.tcp=6 received.ring=1000 received.tcp=1000",
                "something else",
                start
                    + "sent.ring=0 sent.tcp=4 received.ring=0 received.tcp=9 reason=QUIET (too few calls)"));
    assertThat(traffic).isEqualTo(new Traffic(90, 10, Set.of("QUIET (too few calls)")));
    assertThat(Traffic.NONE.ringShare()).isNull();
  }
}
