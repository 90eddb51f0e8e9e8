package dev.shunt.cli.shake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shunt.analysis.search.Report;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The end of what a command printed, less what shaking it added. */
final class OutputTail {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_LINES = 40;
  private static final int MAX_LINE_LENGTH = 500;
  private static final Pattern COLOUR = Pattern.compile("\033\\[[0-9;]*m");
  private static final Pattern NOISE =
      Pattern.compile("Picked up JAVA_TOOL_OPTIONS: |^shunt WARN .* never fired");
  private static final Pattern REFUSAL =
      Pattern.compile("shunt WARN (?:\\[.*?] )?(.*); staying on TCP");

  private OutputTail() {}

  /** The cause that an agent gave for not installing. */
  static Optional<String> agentsRefusal(Path file) throws IOException {
    return REFUSAL.matcher(read(file)).results().map(warning -> warning.group(1)).findFirst();
  }

  static List<String> of(Path file) throws IOException {
    List<String> lines =
        read(file)
            .lines()
            .map(line -> COLOUR.matcher(line).replaceAll(""))
            .filter(line -> !line.isBlank() && !NOISE.matcher(line).find())
            .map(OutputTail::clip)
            .toList();
    return List.copyOf(Report.last(MAX_LINES, lines));
  }

  private static String read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(Math.max(0, Files.size(file) - MAX_BYTES));
      return new String(in.readNBytes(MAX_BYTES), UTF_8);
    }
  }

  private static String clip(String line) {
    return line.length() > MAX_LINE_LENGTH ? line.substring(0, MAX_LINE_LENGTH) + "..." : line;
  }
}
