package dev.shunt.bench.work;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * Times a loop of the form {@code do { work(); } while (meter.lap())} with one clock read a lap.
 * Warm-up and measurement share that loop, so the code that is measured is the code that was
 * warmed.
 */
public final class Meter {
  /**
   * The loop leaves its fast path this often from the start. A branch first taken at the end of the
   * warm-up would make the JIT discard the compiled loop.
   */
  private static final long CHECKPOINT_NANOS = 5_000_000;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final Histogram samples = Measurement.newHistogram();
  private final CpuClock cpu;
  private final long durationNanos;
  private final int batch;
  private final Path directory;

  private Turns turns = Turns.alone();
  private long lapStart;
  private long nextCheckpoint;
  private long phaseEnd;
  private boolean warm;
  private long allocatedBefore;
  private long allocatedBytes;
  private long cpuNanos;

  /** Starts the warm-up, for laps of {@code batch} operations each. */
  public Meter(Plan plan, int batch) throws IOException {
    this(plan, batch, Rendezvous.bothPids(plan));
  }

  /** The same, charging the CPU time of these processes. */
  Meter(Plan plan, int batch, List<Long> pids) throws IOException {
    this.batch = batch;
    directory = plan.directory();
    cpu = new CpuClock(pids);
    durationNanos = plan.duration().toNanos();
    lapStart = System.nanoTime();
    nextCheckpoint = lapStart;
    phaseEnd = lapStart + plan.warmup().toNanos();
  }

  /** Ends a lap, and returns whether to run another. Always called from the same thread. */
  public boolean lap() throws IOException {
    long now = System.nanoTime();
    samples.recordValue(now - lapStart);
    lapStart = now;
    return now - nextCheckpoint < 0 || checkpoint(now);
  }

  /** Leaves the time since the last lap out of the next one. */
  public void restartLap() {
    lapStart = System.nanoTime();
  }

  private boolean checkpoint(long now) throws IOException {
    if (now - phaseEnd >= 0) {
      if (warm) {
        allocatedBytes = threads.getCurrentThreadAllocatedBytes() - allocatedBefore;
        cpuNanos = cpu.elapsedNanos();
        Neighbour.tellMeasuredTime(directory, turns.start(), phaseEnd);
        return false;
      }
      beginMeasuring();
    }
    long turnEnd = turns.awaitOwn();
    lapStart = System.nanoTime();
    nextCheckpoint = lapStart + Math.min(CHECKPOINT_NANOS, turnEnd - lapStart);
    return true;
  }

  private void beginMeasuring() throws IOException {
    warm = true;
    samples.reset();
    turns = durationNanos == 0 ? Turns.alone() : Turns.join(directory);
    phaseEnd = turns.endAfter(durationNanos);
    cpu.restart();
    allocatedBefore = threads.getCurrentThreadAllocatedBytes();
  }

  public Measurement measurement() {
    return Measurement.of(samples, batch, cpuNanos, allocatedBytes);
  }
}
