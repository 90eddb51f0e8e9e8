package dev.shunt.cli.shake;

import dev.shunt.cli.explain.Explanation;
import dev.shunt.cli.io.Trouble;
import dev.shunt.cli.launch.AgentSettings;
import dev.shunt.cli.launch.LaunchFlags;
import dev.shunt.cli.launch.TraceFolder;
import dev.shunt.cli.model.Progress;
import dev.shunt.cli.model.Trace;
import dev.shunt.cli.shake.Outcome.Ending;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs the command once, traced, and leaves none of its processes behind. */
final class Runner {
  private static final Explanation UNEXPLAINED = new Explanation(List.of(), List.of());

  /** Longer than any pause that a schedule injects. */
  private static final long TICK_MILLIS = 200;

  /** What a tick counts for if the command computed: it may spin, or the host may be busy. */
  private static final long BUSY_TICK_MILLIS = TICK_MILLIS / 3;

  private final Workspace workspace;
  private final LaunchFlags flags;
  private final List<String> command;
  private final Predicate<String> isSpared;
  private int runs;

  Runner(Workspace workspace, LaunchFlags flags, List<String> command, Predicate<String> isSpared) {
    this.workspace = workspace;
    this.flags = flags;
    this.command = command;
    this.isSpared = isSpared;
  }

  Outcome run(AgentSettings settings, Schedule schedule, Patience patience)
      throws IOException, InterruptedException {
    Path traceDir = workspace.resolve("run-" + ++runs);
    try (LiveTrace live = new LiveTrace(traceDir)) {
      Run run = workspace.whileOpen(() -> new Run(start(settings, schedule, traceDir), live));
      Ending ending = run.await(patience);
      return workspace.whileOpen(() -> run.finish(schedule, ending, traceDir));
    }
  }

  /** Copies the trace of the last run that failed under faults. */
  void keepFailure(Path target) throws IOException {
    for (Path file : TraceFolder.files(workspace.resolve("failure"))) {
      Files.copy(file, target.resolve(file.getFileName()));
    }
  }

  private Process start(AgentSettings settings, Schedule schedule, Path traceDir)
      throws IOException {
    // Thousands of pinned rules would not fit in a variable.
    Path rules = Files.write(workspace.resolve("faults"), schedule.rules());
    ProcessBuilder builder =
        flags.prepare(
            command,
            settings
                .with("trace", traceDir.toString())
                .with("faults", schedule.rules().isEmpty() ? "off" : "@" + rules)
                .with("seed", Long.toString(schedule.seed())));
    builder.redirectInput(new File("/dev/null"));
    builder.redirectOutput(workspace.resolve("output").toFile()).redirectErrorStream(true);
    try {
      return builder.start();
    } catch (IOException failure) {
      Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
      throw new Trouble("cannot run " + command.get(0) + ": " + cause.getMessage());
    }
  }

  private final class Run {
    private final long start = System.nanoTime();
    private final Process process;
    private final ProcessTree tree;
    private final LiveTrace live;
    private int adopted;

    Run(Process process, LiveTrace live) {
      this.process = process;
      this.tree = new ProcessTree(process);
      this.live = live;
      workspace.onClose(tree::end);
    }

    Ending await(Patience patience) throws IOException, InterruptedException {
      Duration still = Duration.ZERO;
      Duration cpuTime = Duration.ZERO;
      while (!process.waitFor(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
        boolean moved = workspace.whileOpen(this::observe);
        Duration cpuTimeBefore = cpuTime;
        cpuTime = tree.cpuTime();
        if (!moved) {
          still = still.plusMillis(cpuTime.equals(cpuTimeBefore) ? TICK_MILLIS : BUSY_TICK_MILLIS);
        }
        Ending ending = patience.judge(elapsed(), still, live.bytes());
        if (ending != null) {
          return ending;
        }
      }
      return Ending.EXITED;
    }

    Outcome finish(Schedule schedule, Ending ending, Path traceDir) throws IOException {
      Duration time = elapsed();
      boolean stopped = ending != Ending.EXITED;
      observe();
      // Ending the processes makes them read, write and print things that are not the failure.
      List<String> output = OutputTail.of(workspace.resolve("output"));
      Trace trace = live.snapshot();
      tree.end();
      workspace.onClose(null);
      Outcome outcome =
          new Outcome(
              schedule,
              ending,
              stopped ? -1 : process.exitValue(),
              time,
              trace == null ? Survey.EMPTY : Survey.of(trace, isSpared),
              explain(stopped ? trace : null),
              output);
      if (outcome.failed() && !outcome.faults().isEmpty()) {
        Workspace.delete(workspace.resolve("failure"));
        Files.move(traceDir, workspace.resolve("failure"));
      }
      Workspace.delete(traceDir);
      return outcome;
    }

    /** Returns whether bytes have moved. */
    private boolean observe() throws IOException {
      boolean moved = live.advance();
      for (; adopted < live.pids().size(); adopted++) {
        tree.adopt(live.pids().get(adopted), workspace.mark());
      }
      tree.refresh();
      return moved;
    }

    private Duration elapsed() {
      return Duration.ofNanos(System.nanoTime() - start);
    }
  }

  private static Explanation explain(@Nullable Trace trace) throws IOException {
    return trace == null ? UNEXPLAINED : Explanation.of(trace, Progress.SILENT);
  }
}
