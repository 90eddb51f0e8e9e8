package dev.shunt.cli.launch;

import dev.shunt.analysis.Trouble;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags of every command that starts another with an agent in its JVMs. */
public final class LaunchFlags {
  static final String TOOL_OPTIONS = "JAVA_TOOL_OPTIONS";

  @Option(names = "--dummy", description = "Use the agent that only forwards and traces.")
  private boolean dummy;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "An option of the agent, such as trace=DIR.")
  private List<String> pairs = new ArrayList<>();

  @Option(names = "--append", description = "Add to a trace whose processes have all ended.")
  private boolean appends;

  public boolean usesDummy() {
    return dummy;
  }

  public AgentSettings settings() {
    return AgentSettings.parse(pairs, System.getenv());
  }

  /** Returns the command, not yet started and with its streams not yet chosen. */
  public ProcessBuilder prepare(List<String> command, AgentSettings settings) throws IOException {
    Path traceDir = settings.traceDir();
    if (traceDir != null && TraceFolder.holdsAnEndedRun(traceDir) && !appends) {
      throw new Trouble(
          traceDir
              + " holds an earlier run's trace: remove it, name another directory, or add --append");
    }
    String argument = settings.argument();
    Path jar = (dummy ? AgentJar.DUMMY : AgentJar.ADAPTER).unpack();
    String flag = quote("-javaagent:" + jar + (argument.isEmpty() ? "" : "=" + argument));
    ProcessBuilder builder = new ProcessBuilder(command);
    // Of two Shunt agents the first one's options apply, so this one goes first.
    builder.environment().merge(TOOL_OPTIONS, flag, (existing, added) -> added + " " + existing);
    return builder;
  }

  /** The JVM knows both kinds of quote, and no backslash. */
  private static String quote(String flag) {
    return flag.matches("[^\\s'\"]*") ? flag : "\"" + flag.replace("\"", "\"'\"'\"") + "\"";
  }
}
