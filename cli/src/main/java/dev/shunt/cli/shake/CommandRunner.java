package dev.shunt.cli.shake;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.search.Outcome;
import dev.shunt.analysis.search.Outcome.Ending;
import dev.shunt.analysis.search.Patience;
import dev.shunt.analysis.search.Report;
import dev.shunt.analysis.search.Runner;
import dev.shunt.analysis.search.Schedule;
import dev.shunt.analysis.search.Survey;
import dev.shunt.analysis.search.Watch;
import dev.shunt.cli.io.Reveal;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.launch.AgentSettings;
import dev.shunt.cli.launch.LaunchFlags;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Runs the command once, traced, and leaves none of its processes behind. */
final class CommandRunner implements Runner {
  private final Terminal terminal;
  private final Workspace workspace;
  private final LaunchFlags flags;
  private final List<String> command;
  private final Survey.Scope scope;
  private final Reveal reveal;
  private AgentSettings settings;
  private int runs;

  CommandRunner(
      Terminal terminal,
      Workspace workspace,
      LaunchFlags flags,
      AgentSettings settings,
      List<String> command,
      Reveal reveal) {
    this.reveal = reveal;
    this.terminal = terminal;
    this.workspace = workspace;
    this.flags = flags;
    this.settings = settings;
    this.command = command;
    this.scope =
        settings.values().containsKey("processes")
            ? Survey.Scope.ALL
            : Survey.Scope.ALL_BUT_BUILD_TOOLS;
  }

  @Override
  public String noun() {
    return "command";
  }

  @Override
  public Outcome run(String name, Schedule schedule, Patience patience)
      throws IOException, InterruptedException {
    terminal.status(name + " ...");
    Path traceDir = workspace.resolve("run-" + ++runs);
    try (Watch watch = new Watch(traceDir, schedule, patience, reveal.isWanted())) {
      Run run = workspace.whileOpen(() -> new Run(start(schedule, traceDir), watch));
      Ending ending = run.await();
      Outcome outcome = workspace.whileOpen(() -> run.finish(ending, traceDir));
      terminal.tell(name + ": " + outcome.summary());
      return outcome;
    }
  }

  @Override
  public String whyIdle(Survey survey) throws IOException {
    if (!survey.processes().isEmpty()) {
      return "no TCP connection was handled in "
          + String.join(", ", survey.processes().stream().distinct().limit(3).toList())
          + ". If it uses io_uring or an old Netty's epoll, add --set nio=true";
    }
    Optional<String> refusal = OutputTail.agentsRefusal(workspace.resolve("output"));
    if (refusal.isPresent()) {
      return "the agent could not install: " + refusal.get();
    }
    if (!survey.spared().isEmpty()) {
      return "only the build tool's own JVM ran, and that is left alone. The tests were skipped,"
          + " cached or not forked; to shake that JVM itself, add --set 'processes=*'";
    }
    return "no JVM loaded the agent. The command starts none, drops JAVA_TOOL_OPTIONS, or was"
        + " answered by a daemon or from a cache";
  }

  @Override
  public void adaptTo(Survey usual) {
    if (usual.added() > 0) {
      terminal.tell("the command injects faults of its own; they stay on, and are not shrunk");
    }
    if (!usual.spared().isEmpty() && usual.targets().size() == 1) {
      // Then the agent need not even start in the build tool.
      settings = settings.with("processes", usual.targets().get(0));
    }
  }

  @Override
  public void failedByItself(Outcome outcome) {
    outcome.output().forEach(line -> terminal.tell("| " + Report.untabbed(line)));
  }

  /** Copies the trace of the last run that failed under faults. */
  void keepFailure(Path target) throws IOException {
    for (Path file : Trace.filesIn(workspace.resolve("failure"))) {
      Files.copy(file, target.resolve(file.getFileName()));
    }
  }

  private Process start(Schedule schedule, Path traceDir) throws IOException {
    // Thousands of pinned rules would not fit in a variable.
    Path rules = Files.write(workspace.resolve("faults"), schedule.rules());
    ProcessBuilder builder =
        flags.prepare(
            command,
            settings
                .with("trace", traceDir.toString())
                .with("faults", schedule.rules().isEmpty() ? "off" : "@" + rules)
                .with("seed", Long.toString(schedule.seed()))
                // A schedule tries kinds that may not apply. The search checks that some fired.
                .with("strict", "false"));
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
    private final Process process;
    private final ProcessTree tree;
    private final Watch watch;
    private Duration cpuTime = Duration.ZERO;
    private int adopted;

    Run(Process process, Watch watch) {
      this.process = process;
      this.tree = new ProcessTree(process);
      this.watch = watch;
      workspace.onClose(tree::end);
    }

    Ending await() throws IOException, InterruptedException {
      while (!process.waitFor(Watch.TICK_MILLIS, TimeUnit.MILLISECONDS)) {
        Optional<Ending> ending = workspace.whileOpen(this::tick);
        if (ending.isPresent()) {
          return ending.get();
        }
      }
      return Ending.EXITED;
    }

    Outcome finish(Ending ending, Path traceDir) throws IOException {
      // Ending the processes makes them read, write and print things that are not the failure.
      List<String> output = OutputTail.of(workspace.resolve("output"));
      watch.freeze();
      findProcesses();
      tree.end();
      workspace.onClose(null);
      int status = ending == Ending.EXITED ? process.exitValue() : -1;
      Outcome outcome = watch.outcome(ending, status, output, scope);
      if ((outcome.failed() || outcome.aftermath().isSuspect()) && !outcome.faults().isEmpty()) {
        Workspace.delete(workspace.resolve("failure"));
        Files.move(traceDir, workspace.resolve("failure"));
      }
      Workspace.delete(traceDir);
      return outcome;
    }

    private Optional<Ending> tick() throws IOException {
      Duration before = cpuTime;
      cpuTime = tree.cpuTime();
      Ending ending = watch.tick(!cpuTime.equals(before));
      findProcesses();
      return Optional.ofNullable(ending);
    }

    private void findProcesses() throws IOException {
      for (; adopted < watch.pids().size(); adopted++) {
        tree.adopt(watch.pids().get(adopted), workspace.mark());
      }
      tree.refresh();
    }
  }
}
