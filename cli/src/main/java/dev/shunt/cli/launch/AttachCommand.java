package dev.shunt.cli.launch;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.search.Search;
import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Terminal;
import dev.shunt.core.options.FaultRule;
import dev.shunt.core.options.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code shunt attach}. */
@Command(
    name = "attach",
    description =
        "Starts tracing a running JVM, and injects any faults. Its connections keep their paths.",
    footer = {"", "Example: shunt attach 4711 --set trace=stuck"})
public final class AttachCommand implements Callable<Integer> {
  private static final List<String> LAUNCH_ONLY =
      List.of(
          "nio",
          "redirect",
          "split",
          "connect-retries",
          "pair",
          "spin",
          "backoff",
          "contact",
          "ring",
          "memory",
          "shm-dir",
          "group");

  @Parameters(paramLabel = "PID", description = "A JVM of this user.")
  private long pid;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "An option of the agent. Default: trace=trace-PID.")
  private List<String> pairs = new ArrayList<>();

  @Option(
      names = "--for",
      paramLabel = "DURATION",
      description = "Record for this long, such as 30s, and return when it has stopped.")
  private @Nullable String limit;

  private final Terminal terminal;

  public AttachCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    AgentSettings settings = AgentSettings.parse(pairs, System.getenv());
    Duration duration = limit == null ? null : Search.timeout(new Setting("--for", limit));
    if (duration != null) {
      settings = settings.with("trace-for", duration.toNanos() + "ns");
    }
    boolean injects =
        settings.values().containsKey("faults") && !settings.options().faults.isEmpty();

    // Only a trace can show that the faults have arrived.
    if (settings.traceDir() == null
        && (injects || !Objects.equals(settings.options().print, true))) {
      settings = settings.with("trace", "trace-" + pid);
    }
    for (String key : settings.values().keySet()) {
      if (LAUNCH_ONLY.contains(key)) {
        terminal.warn(key + "= has no effect on a JVM that is running");
      }
    }
    Attachment attachment = new Attachment(pid);
    Path file = attachment.start(settings);
    if (file == null) {
      terminal.line("JVM " + pid + " now prints its calls on its own standard error");
      return Exit.FINE;
    }
    terminal.line(Escape.text("recording to " + file));
    if (injects) {
      confirmFaults(file, settings.options().faults);
    }
    if (duration != null) {
      terminal.out().flush();
      attachment.awaitEnd(duration);
    }
    return Exit.FINE;
  }

  private void confirmFaults(Path file, List<FaultRule> rules) throws IOException {
    TracedProcess process = Trace.open(file, Progress.SILENT).processes().get(0);
    for (FaultRule rule : rules) {
      if (!rule.target.includesProcess(process.name())) {
        throw new Trouble(
            "the fault '"
                + rule.text
                + "' cannot fire: JVM "
                + pid
                + " is called '"
                + process.name()
                + "'");
      }
    }
    terminal.line("injecting faults until JVM " + pid + " exits or is detached");
  }
}
