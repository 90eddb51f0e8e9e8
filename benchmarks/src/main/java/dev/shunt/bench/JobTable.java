package dev.shunt.bench;

import dev.shunt.bench.Comparison.Summary;
import dev.shunt.bench.work.Measurement;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Whole jobs as Markdown: each median with the range of its rounds. */
final class JobTable {
  private static final List<String> HEADER =
      List.of("Job", "Operations", "Variant", "Seconds", "CPU seconds", "Gain", "Remarks");

  private JobTable() {}

  static String of(List<Comparison> jobs) {
    List<List<String>> rows = new ArrayList<>();
    for (Comparison job : jobs) {
      for (Summary summary : job.variants()) {
        Measurement overall = summary.overall();
        long operations = summary.rounds().get(0).operations();
        DoubleSummaryStatistics range =
            summary.rounds().stream().mapToDouble(Measurement::medianNanos).summaryStatistics();
        rows.add(
            List.of(
                job.workload(),
                String.format(Locale.ROOT, "%,d", operations),
                summary.variant(),
                "%s (%s to %s)"
                    .formatted(
                        seconds(overall.medianNanos()),
                        seconds(range.getMin()),
                        seconds(range.getMax())),
                seconds(overall.cpuNanos() * (double) operations),
                times(summary.ratio()),
                remarks(summary)));
      }
    }
    return Markdown.table(HEADER, rows);
  }

  private static String remarks(Summary summary) {
    List<String> remarks = new ArrayList<>();
    Double share = summary.ringShare();
    if (share != null) {
      remarks.add(Table.share(share) + " on the ring");
    }
    if (summary.neighbourRatio() != null) {
      remarks.add("neighbour " + times(summary.neighbourRatio()));
    }
    return String.join("; ", remarks);
  }

  private static String seconds(double nanos) {
    return String.format(Locale.ROOT, "%.1f", nanos / 1e9);
  }

  private static String times(@Nullable Double ratio) {
    return ratio == null ? "" : String.format(Locale.ROOT, "%.2f×", ratio);
  }
}
