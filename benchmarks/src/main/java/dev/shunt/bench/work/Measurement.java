package dev.shunt.bench.work;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/**
 * What one round measured, per operation unless stated.
 *
 * @param maxNanos the longest sample, which for a stream is a whole batch of writes
 * @param stalls how many samples took 40 ms or more
 * @param cpuNanos of all threads in all processes
 * @param allocatedBytes on the client's measuring thread
 */
public record Measurement(
    long operations,
    double medianNanos,
    double meanNanos,
    double p99Nanos,
    long maxNanos,
    long stalls,
    double cpuNanos,
    double allocatedBytes)
    implements Serializable {

  /** The shortest delayed ACK on Linux, and so the mark of a Nagle stall. */
  private static final long STALL_NANOS = 40_000_000;

  /** Returns a histogram for samples in nanoseconds that never allocates while recording. */
  public static Histogram newHistogram() {
    return new Histogram(TimeUnit.HOURS.toNanos(1), 3);
  }

  /** A whole job is one sample, so its median, percentile and maximum are all its length. */
  public static Measurement ofJob(long operations, long nanos, long cpuNanos) {
    return new Measurement(
        operations,
        (double) nanos,
        (double) nanos / operations,
        (double) nanos,
        nanos,
        0,
        (double) cpuNanos / operations,
        0);
  }

  /** With a mean that stands for throughput, for operations that overlapped. */
  Measurement spreadOver(long elapsedNanos) {
    return new Measurement(
        operations,
        medianNanos,
        (double) elapsedNanos / operations,
        p99Nanos,
        maxNanos,
        stalls,
        cpuNanos,
        allocatedBytes);
  }

  void save(Plan plan) throws IOException {
    try (ObjectOutputStream out =
        new ObjectOutputStream(Files.newOutputStream(plan.measurementFile()))) {
      out.writeObject(this);
    }
  }

  public static Measurement load(Plan plan) throws IOException {
    try (ObjectInputStream in =
        new ObjectInputStream(Files.newInputStream(plan.measurementFile()))) {
      return (Measurement) in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  /** Summarises samples that each timed {@code batch} operations. */
  public static Measurement of(Histogram samples, int batch, long cpuNanos, long allocatedBytes) {
    long operations = samples.getTotalCount() * batch;
    long max = samples.getMaxValue();
    return new Measurement(
        operations,
        (double) samples.getValueAtPercentile(50) / batch,
        samples.getMean() / batch,
        (double) samples.getValueAtPercentile(99) / batch,
        max,
        max < STALL_NANOS ? 0 : samples.getCountBetweenValues(STALL_NANOS, max),
        (double) cpuNanos / operations,
        (double) allocatedBytes / operations);
  }
}
