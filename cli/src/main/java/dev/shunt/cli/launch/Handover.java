package dev.shunt.cli.launch;

import dev.shunt.analysis.Trouble;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells {@code bin/shunt} how to become the command, which a JVM cannot do. The script has the
 * command among its own arguments, byte for byte, and is told only how many of them it is.
 */
final class Handover {
  /** Names the file to write to. Not {@code shunt.*}, which an agent would take for an option. */
  private static final String PROPERTY = "dev.shunt.handover";

  private Handover() {}

  static boolean isWanted() {
    return System.getProperty(PROPERTY) != null;
  }

  /** Writes assignments for the shell. */
  static void write(ProcessBuilder command, @Nullable Path traceDir) throws IOException {
    requireRunnable(command.command().get(0));
    StringBuilder assignments = new StringBuilder("shunt_words=" + command.command().size());
    assignments.append(" shunt_trace=").append(quote(traceDir == null ? "" : traceDir.toString()));
    command
        .environment()
        .forEach(
            (name, value) -> {
              if (!value.equals(System.getenv(name))) {
                assignments.append("; export ").append(name).append('=').append(quote(value));
              }
            });
    try (OutputStream out = new FileOutputStream(System.getProperty(PROPERTY))) {
      out.write(
          assignments.toString().getBytes(Charset.forName(System.getProperty("native.encoding"))));
    }
  }

  /** A shell that fails to exec has its own words and exit status. */
  private static void requireRunnable(String program) {
    List<File> candidates =
        program.contains("/")
            ? List.of(new File(program))
            : Arrays.stream(System.getenv().getOrDefault("PATH", "/bin:/usr/bin").split(":", -1))
                .map(folder -> new File(folder.isEmpty() ? "." : folder, program))
                .toList();
    if (candidates.stream().noneMatch(file -> file.isFile() && file.canExecute())) {
      boolean exists = candidates.stream().anyMatch(File::exists);
      throw new Trouble(
          "cannot run "
              + program
              + (exists ? ": Permission denied" : ": No such file or directory"));
    }
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
