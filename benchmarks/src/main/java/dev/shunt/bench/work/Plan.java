package dev.shunt.bench.work;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * What both ends of a round are to do.
 *
 * @param workload its name
 * @param directory where they meet, and where the client leaves its measurement; removed at exit
 */
public record Plan(String workload, int size, Duration warmup, Duration duration, Path directory) {

  public List<String> toArguments() {
    return List.of(
        workload,
        Integer.toString(size),
        warmup.toString(),
        duration.toString(),
        directory.toString());
  }

  /** Reads what follows a main class's own two arguments. */
  static Plan fromArguments(String[] arguments) {
    return new Plan(
        arguments[2],
        Integer.parseInt(arguments[3]),
        Duration.parse(arguments[4]),
        Duration.parse(arguments[5]),
        Path.of(arguments[6]));
  }

  /** Appears once the server listens. */
  public Path serverFile() {
    return directory.resolve("server");
  }

  public Path measurementFile() {
    return directory.resolve("measurement");
  }
}
