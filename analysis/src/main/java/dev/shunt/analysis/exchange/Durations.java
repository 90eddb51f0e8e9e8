package dev.shunt.analysis.exchange;

import org.HdrHistogram.Histogram;

/** A summary of many durations, in fixed memory. All figures are in nanoseconds. */
public final class Durations {
  private final Histogram micros = new Histogram(2);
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

  void add(long nanos) {
    micros.recordValue(nanos / 1000 + 1);
    total += nanos;
    longest = Math.max(longest, nanos);
  }
}
