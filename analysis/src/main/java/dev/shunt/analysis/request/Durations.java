package dev.shunt.analysis.request;

import org.HdrHistogram.Histogram;
import org.HdrHistogram.PackedHistogram;

/** A summary of many durations, in fixed memory. All figures are in nanoseconds. */
public final class Durations {
  private final Histogram micros = new PackedHistogram(2);
  private long total;
  private long longest;

  public long count() {
    return micros.getTotalCount();
  }

  public long total() {
    return total;
  }

  public long longest() {
    return longest;
  }

  /** Within 1% or a microsecond. */
  public long at(double percentile) {
    return Math.min(longest, 1000 * micros.getValueAtPercentile(percentile));
  }

  public long median() {
    return at(50);
  }

  public void add(long nanos) {
    micros.recordValue(Math.max(0, nanos) / 1000 + 1);
    total += nanos;
    longest = Math.max(longest, nanos);
  }
}
