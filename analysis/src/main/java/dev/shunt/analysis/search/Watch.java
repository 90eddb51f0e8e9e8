package dev.shunt.analysis.search;

import dev.shunt.analysis.explain.Explanation;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.search.Outcome.Ending;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows one run from its start, says when to stop it, and sums it up. */
public final class Watch implements Closeable {
  /** Longer than any pause that a schedule injects. */
  public static final long TICK_MILLIS = 200;

  /** What a tick counts for if the program computed: it may spin, or the host may be busy. */
  private static final long BUSY_TICK_MILLIS = TICK_MILLIS / 3;

  private final long start = System.nanoTime();
  private final Path traceDir;
  private final LiveTrace live;
  private final Schedule schedule;
  private final Patience patience;
  private final boolean reveals;
  private Duration still = Duration.ZERO;
  private Duration time = Duration.ZERO;
  private @Nullable Trace trace;

  public Watch(Path traceDir, Schedule schedule, Patience patience, boolean reveals) {
    this.reveals = reveals;
    this.traceDir = traceDir;
    this.live = new LiveTrace(traceDir);
    this.schedule = schedule;
    this.patience = patience;
  }

  /**
   * To be called once a tick. Returns null to wait on.
   *
   * @param computed whether the program has used the processor since the last call
   */
  public @Nullable Ending tick(boolean computed) throws IOException {
    if (!live.advance()) {
      still = still.plusMillis(computed ? BUSY_TICK_MILLIS : TICK_MILLIS);
    }
    return patience.judge(elapsed(), still, live.bytes(), this::struckReadNow);
  }

  /** Of the JVMs that have begun to record. */
  public List<Long> pids() {
    return live.pids();
  }

  /** Fixes the moment that the outcome tells of. What ending the run causes is then left out. */
  public void freeze() throws IOException {
    time = elapsed();
    trace = live.snapshot();
  }

  /** Comes after {@link #freeze}. */
  public Outcome outcome(Ending ending, int status, List<String> output, Survey.Scope scope)
      throws IOException {
    Trace frozen = trace;
    return new Outcome(
        schedule,
        ending,
        status,
        time,
        frozen == null ? Survey.EMPTY : Survey.of(frozen, scope),
        frozen == null || ending == Ending.THREW || (ending == Ending.EXITED && status != 0)
            ? Explanation.NOTHING
            : Explanation.of(frozen.revealed(reveals), Progress.SILENT),
        frozen != null && schedule.hard() ? Aftermath.of(frozen) : Aftermath.NONE,
        null,
        output);
  }

  @Override
  public void close() throws IOException {
    live.close();
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private StruckRead struckReadNow() {
    try {
      return Aftermath.of(Trace.open(traceDir, Progress.SILENT)).read();
    } catch (IOException aJvmIsStarting) {
      return StruckRead.UNKNOWN;
    }
  }
}
