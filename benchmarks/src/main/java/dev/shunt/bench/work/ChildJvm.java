package dev.shunt.bench.work;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** For an end that starts further JVMs. Their CPU time and their connections count as its own. */
public final class ChildJvm {
  private ChildJvm() {}

  /** This JVM's flags, with the variant's agent logging to a file that the round will read. */
  public static List<String> flags(Plan plan) {
    String logFile = ",log-file=" + plan.directory().resolve("child-%p.log");
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .map(flag -> flag.matches("-javaagent:.*[=,](log|trace)=.*") ? flag + logFile : flag)
        .toList();
  }

  /** Prepares {@code java}, with {@link #flags} and then these arguments. */
  public static ProcessBuilder java(Plan plan, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin/java").toString());
    command.addAll(flags(plan));
    command.addAll(arguments);
    return new ProcessBuilder(command)
        .redirectOutput(ProcessBuilder.Redirect.INHERIT)
        .redirectError(ProcessBuilder.Redirect.INHERIT);
  }

  /** The jar that a class was loaded from. */
  public static Path jarOf(Class<?> type) throws IOException {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }
}
