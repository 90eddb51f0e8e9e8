package dev.shunt.cli.launch;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Trace;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code shunt run}. Unless {@code bin/shunt} takes the command over, it runs as a child. */
@Command(
    name = "run",
    sortOptions = false,
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = "Runs a command with the agent in every JVM that it starts.",
    footer = {"", "Example: shunt run --dummy --set trace=before -- ./start-job.sh"})
public final class RunCommand implements Callable<Integer> {
  /** Ctrl-C reaches the command too, which should get to act on it before a second signal. */
  private static final long HEAD_START_MILLIS = 500;

  @Mixin private LaunchFlags flags = new LaunchFlags();

  @Option(
      names = "--native",
      description = "Also put libshunt.so under every program that is no JVM.")
  private boolean preloads;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The command and its arguments.")
  private List<String> command = new ArrayList<>();

  private final Terminal terminal;
  private @Nullable Process process;

  public RunCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (preloads && flags.usesDummy()) {
      throw new Trouble(
          "--native cannot go with --dummy: the library neither traces nor injects faults");
    }
    AgentSettings settings = flags.settings();
    ProcessBuilder builder = flags.prepare(command, settings);
    if (preloads) {
      builder.environment().putAll(Preload.variables(settings));
    }
    if (Handover.isWanted()) {
      Handover.write(builder, settings.traceDir());
      return Exit.FINE;
    }
    int status = start(builder.inheritIO()).waitFor();
    Path traceDir = settings.traceDir();
    if (traceDir != null && Trace.filesIn(traceDir).isEmpty()) {
      terminal.warn("no JVM has recorded a trace in " + traceDir);
    }
    return status;
  }

  /** The hook comes first and shares the monitor, so no signal falls between the two. */
  private synchronized Process start(ProcessBuilder builder) {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    try {
      process = builder.start();
      return process;
    } catch (IOException failure) {
      String cause =
          String.valueOf(Objects.requireNonNullElse(failure.getCause(), failure).getMessage());
      throw new Trouble(
          "cannot run " + command.get(0) + ": " + cause.replaceFirst("^error=\\d+, ", ""));
    }
  }

  /** Passes on a signal that ends this JVM, so that the command is not left behind. */
  private synchronized void stop() {
    try {
      if (process != null && !process.waitFor(HEAD_START_MILLIS, TimeUnit.MILLISECONDS)) {
        process.destroy();
        process.waitFor();
      }
    } catch (InterruptedException unexpected) {
      Thread.currentThread().interrupt();
    }
  }
}
