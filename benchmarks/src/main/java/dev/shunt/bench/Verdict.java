package dev.shunt.bench;

import dev.shunt.bench.Comparison.Summary;
import dev.shunt.bench.Goal.Ratio;
import dev.shunt.bench.work.Figure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a goal fared. The field names are those of the JSON output.
 *
 * @param reference the figure that the adapter's is compared with
 * @param result "met", "missed", or why it was not measured
 */
record Verdict(
    String workload,
    String work,
    String goal,
    String adapter,
    String reference,
    @Nullable Double ringShare,
    @Nullable Double ratio,
    String result) {

  static Verdict of(Goal goal, Figure figure, Map<String, Comparison> results) {
    Summary subject = goal.subject().in(results);
    double ours = value(goal.ratio(), figure, subject);
    double theirs = value(goal.ratio(), figure, goal.reference().in(results));
    double ratio =
        switch (goal.ratio()) {
          case GAIN -> Objects.requireNonNullElse(subject.ratio(), Double.NaN);
          case CPU -> 1 / Objects.requireNonNullElse(subject.ratio(), Double.NaN);
          case NEIGHBOUR -> Objects.requireNonNullElse(subject.neighbourRatio(), Double.NaN);
          case TO_AERON, TO_ALONE, TAIL -> ours / theirs;
        };
    if (!Double.isFinite(ratio)) {
      return unmeasured(goal, "too short to measure");
    }
    boolean floor = goal.ratio() == Ratio.GAIN || goal.ratio() == Ratio.NEIGHBOUR;
    // Rounded towards a miss, so that the figure shown never contradicts the result.
    double rounded =
        BigDecimal.valueOf(ratio)
            .round(new MathContext(3, floor ? RoundingMode.FLOOR : RoundingMode.CEILING))
            .doubleValue();
    return new Verdict(
        goal.workload(),
        goal.work(),
        wording(goal),
        show(goal.ratio(), ours),
        show(goal.ratio(), theirs),
        subject.ringShare(),
        rounded,
        (floor ? ratio >= goal.bound() : ratio <= goal.bound()) ? "met" : "missed");
  }

  static Verdict unmeasured(Goal goal, String why) {
    return new Verdict(goal.workload(), goal.work(), wording(goal), "", "", null, null, why);
  }

  static String markdown(List<Verdict> verdicts) {
    return Markdown.table(
        List.of("Work", "Workload", "Goal", "Adapter", "Against", "On the ring", "Ratio", "Result"),
        verdicts.stream().map(Verdict::cells).toList());
  }

  private List<String> cells() {
    return List.of(
        work,
        "`" + workload + "`",
        goal,
        adapter,
        reference,
        ringShare == null ? "" : Table.share(ringShare),
        ratio == null ? "" : plain(ratio) + "×",
        result);
  }

  private static double value(Ratio ratio, Figure figure, Summary summary) {
    return switch (ratio) {
      case GAIN, CPU -> figure.of(summary.overall());
      case NEIGHBOUR -> Objects.requireNonNullElse(summary.neighbourRate(), 0.0);
      case TO_AERON, TO_ALONE -> summary.overall().medianNanos();
      case TAIL -> summary.overall().p99Nanos();
    };
  }

  private static String show(Ratio ratio, double value) {
    return ratio == Ratio.NEIGHBOUR ? Math.round(value) + "/s" : Markdown.time(value);
  }

  private static String wording(Goal goal) {
    return goal.ratio().wording.formatted(plain(goal.bound()));
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
