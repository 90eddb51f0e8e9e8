package dev.shunt.cli.launch;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Exit;
import dev.shunt.cli.io.Terminal;
import dev.shunt.core.options.FaultRule;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import net.bytebuddy.agent.ByteBuddyAgent;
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
          "ring",
          "memory",
          "shm-dir");

  @Parameters(paramLabel = "PID", description = "A JVM of this user.")
  private long pid;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "An option of the agent. Default: trace=trace-PID.")
  private List<String> pairs = new ArrayList<>();

  private final Terminal terminal;

  public AttachCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    AgentSettings settings = AgentSettings.parse(pairs, System.getenv());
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
    TargetJvm target = new TargetJvm(pid);
    Path earlier = target.traceFile();
    if (earlier != null) {
      throw new Trouble("JVM " + pid + " is already recording to " + earlier);
    }
    Path traceDir = settings.traceDir();
    List<Path> before = traceDir == null ? List.of() : TraceFolder.prepare(traceDir);
    load(target, settings);
    if (traceDir == null) {
      terminal.line("JVM " + pid + " now prints its calls on its own standard error");
    } else {
      Path file = newFile(target, traceDir, before);
      terminal.line(Escape.text("recording to " + file));
      if (injects) {
        confirmFaults(file, settings.options().faults);
      }
    }
    return Exit.FINE;
  }

  private void confirmFaults(Path file, List<FaultRule> rules) throws IOException {
    TracedProcess process = Trace.open(file, Progress.SILENT).processes().get(0);
    if (process.property("faults").isEmpty()) {
      throw new Trouble(
          "JVM " + pid + " runs an older Shunt, which takes faults only as it starts");
    }
    for (FaultRule rule : rules) {
      if (!rule.appliesInProcess(process.name())) {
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
    terminal.line("injecting faults until JVM " + pid + " exits");
  }

  /** The dummy serves for both: where an adapter runs, that one gains tracing. */
  private void load(TargetJvm target, AgentSettings settings) throws IOException {
    Path jar = AgentJar.DUMMY.unpack();
    if (!target.sees(jar)) {
      throw new Trouble("JVM " + pid + " cannot see " + jar + ": run shunt inside its container");
    }
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      throw new Trouble("attach needs a JDK, and this Java has no jdk.attach module");
    }
    try {
      ByteBuddyAgent.attach(jar.toFile(), Long.toString(pid), settings.argument());
    } catch (IllegalStateException refused) {
      Throwable cause = refused;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new Trouble(
          "cannot attach to JVM " + pid + ": " + String.valueOf(cause.getMessage()).strip());
    }
  }

  /** The agent reports trouble only in the target, so the file is the proof that it works. */
  private Path newFile(TargetJvm target, Path traceDir, List<Path> before) throws IOException {
    List<Path> added = new ArrayList<>(Trace.filesIn(traceDir));
    added.removeAll(before);
    if (added.isEmpty()) {
      throw new Trouble(
          "JVM "
              + pid
              + " loaded the agent but is not recording: it already prints its calls, enabled= or processes= rules it out, or its standard error says why");
    }
    return added.size() == 1
        ? added.get(0)
        : Objects.requireNonNullElse(target.traceFile(), traceDir);
  }
}
