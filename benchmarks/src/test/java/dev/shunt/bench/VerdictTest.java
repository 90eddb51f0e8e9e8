package dev.shunt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.bench.Goal.Ratio;
import dev.shunt.bench.work.Measurement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
  private static List<Round> rounds(double median, double mean, double p99, double cpu, int rate) {
    return List.of(
        new Round(new Measurement(1, median, mean, p99, 0, 0, cpu, 0), Traffic.NONE, rate));
  }

  @ParameterizedTest
  @CsvSource({
    "blocking,    GAIN,      30,   30,    met",
    "blocking,    TO_AERON,  1.5,  1.5,   met",
    "selector,    TO_AERON,  1.5,  2.25,  missed",
    "blocking,    TAIL,      0.1,  0.101, missed",
    "paced,       CPU,       1.1,  1.25,  missed",
    "crowd-1000,  TO_ALONE,  2,    2,     met",
    "neighbour-1, GAIN,      0.95, 0.949, missed",
    "neighbour-1, NEIGHBOUR, 0.95, 0.5,   missed"
  })
  void eachRatioComparesTheRightFiguresTheRightWayRound(
      String name, Ratio ratio, double bound, double shown, String result) throws IOException {
    Catalogue catalogue = new Catalogue(Path.of("none"));
    List<Round> tcp = rounds(9000, 9499, 10_000, 100, 800);
    Map<String, Comparison> results = new HashMap<>();
    Map.of("blocking", 300, "selector", 450, "crowd-1000", 900, "neighbour-1", 300, "paced", 300)
        .forEach(
            (workload, median) ->
                results.put(
                    workload,
                    Comparison.of(
                        catalogue.named(workload),
                        64,
                        Map.of(
                            Variant.TCP, tcp,
                            Variant.ADAPTER, rounds(median, 10_000, 1001, 125, 400),
                            Variant.AERON, rounds(200, 0, 0, 0, 0)))));
    Verdict verdict =
        Verdict.of(new Goal(name, "", ratio, bound), catalogue.named(name).figure(), results);
    assertThat(verdict.ratio()).isEqualTo(shown);
    assertThat(verdict.result()).isEqualTo(result);
  }
}
