package dev.shunt.bench;

import dev.shunt.bench.Comparison.Summary;
import dev.shunt.bench.work.Figure;
import dev.shunt.bench.work.Measurement;
import java.util.List;
import java.util.Locale;

/** The results as text. */
final class Table {
  private static final String ROW = "%-18s %-8s %8s %8s %8s %6s %8s %8s %7s %8s  %s";
  private static final String NONE = "-";

  private Table() {}

  static String of(List<Comparison> comparisons, Catalogue catalogue) {
    StringBuilder table = new StringBuilder(header()).append('\n');
    for (Comparison comparison : comparisons) {
      Workload workload = catalogue.named(comparison.workload());
      for (Summary summary : comparison.variants()) {
        table.append(row(workload, comparison.size(), summary)).append('\n');
      }
    }
    return table.toString();
  }

  private static String header() {
    return row(
        "workload",
        "variant",
        "median",
        "p99",
        "max",
        "stalls",
        "CPU/op",
        "alloc/op",
        "ring",
        "ratio",
        "");
  }

  static String row(Workload workload, int size, Summary summary) {
    Measurement overall = summary.overall();
    boolean timed = !workload.isIdle();
    boolean connected = timed && !workload.isStartup();
    Double share = summary.ringShare();
    Double ratio = workload.figure() == Figure.ALLOCATED ? null : summary.ratio();
    return row(
        workload,
        summary.variant(),
        timed ? time(overall.medianNanos()) : NONE,
        timed ? time(overall.p99Nanos()) : NONE,
        timed ? time((double) overall.maxNanos()) : NONE,
        connected ? overall.stalls() : NONE,
        time(overall.cpuNanos()),
        connected ? bytes(overall.allocatedBytes()) : NONE,
        share == null ? NONE : share(share),
        ratio == null ? NONE : format("%.2fx", ratio),
        (remark(workload, size, summary) + neighbour(summary)).strip());
  }

  private static String row(Object... cells) {
    return format(ROW, cells).stripTrailing();
  }

  private static String remark(Workload workload, int size, Summary summary) {
    Double share = summary.ringShare();
    Double ratio = summary.ratio();
    if (share != null && share == 0) {
      return "never left TCP " + String.join("; ", summary.tcpReasons());
    }
    if (workload.isStartup() && ratio != null && ratio < 1) {
      return format("%.2f times as long", 1 / ratio);
    }
    if (workload.figure() == Figure.MEAN) {
      double mean = summary.overall().meanNanos();
      return workload.ranks() > 0 || size == 0
          ? "mean " + time(mean)
          : format("mean %s, %.0f MB/s", time(mean), size / mean * 1000);
    }
    return workload.isIdle() ? "CPU per second" : "";
  }

  private static String neighbour(Summary summary) {
    Double ratio = summary.neighbourRatio();
    return ratio == null ? "" : format("; neighbour %.2fx", ratio);
  }

  /** Rounded down, so that 100% means every byte. */
  static String share(double share) {
    return format("%.1f%%", Math.floor(share * 1000) / 10);
  }

  /** A round's figure, with its unit. */
  static String figure(Figure figure, Measurement measurement) {
    double value = figure.of(measurement);
    return figure == Figure.ALLOCATED ? bytes(value) : time(value);
  }

  static String time(double nanos) {
    double value = nanos;
    for (String unit : List.of("ns", "us", "ms")) {
      if (value < 999.5) {
        return threeDigits(value) + " " + unit;
      }
      value /= 1000;
    }
    return threeDigits(value) + " s";
  }

  private static String bytes(double count) {
    return threeDigits(count) + " B";
  }

  private static String threeDigits(double value) {
    return format(value < 9.995 ? "%.2f" : value < 99.95 ? "%.1f" : "%.0f", value);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
