package dev.shunt.bench.work;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * What both ends of a round are to do.
 *
 * @param workload its name
 * @param count how many threads or idle connections, where the workload has them
 * @param operations the fixed work of a whole job, or 0 to warm up and measure for a time
 * @param directory where they meet, and where the client leaves its measurement; removed afterwards
 */
public record Plan(
    String workload,
    Transport transport,
    int size,
    int count,
    long operations,
    Duration warmup,
    Duration duration,
    Path directory) {
  private static final int FIELDS = 8;

  public List<String> toArguments() {
    return List.of(
        workload,
        transport.name(),
        Integer.toString(size),
        Integer.toString(count),
        Long.toString(operations),
        warmup.toString(),
        duration.toString(),
        directory.toString());
  }

  /** Reads the plans that follow a main class's own two arguments. */
  static List<Plan> fromArguments(String[] arguments) {
    List<Plan> plans = new ArrayList<>();
    for (int at = 2; at < arguments.length; at += FIELDS) {
      plans.add(
          new Plan(
              arguments[at],
              Transport.valueOf(arguments[at + 1]),
              Integer.parseInt(arguments[at + 2]),
              Integer.parseInt(arguments[at + 3]),
              Long.parseLong(arguments[at + 4]),
              Duration.parse(arguments[at + 5]),
              Duration.parse(arguments[at + 6]),
              Path.of(arguments[at + 7])));
    }
    return plans;
  }

  Plan lasting(Duration newWarmup, Duration newDuration) {
    return new Plan(
        workload, transport, size, count, operations, newWarmup, newDuration, directory);
  }

  public boolean isWholeJob() {
    return operations > 0;
  }

  /** Appears once the server listens. */
  public Path serverFile() {
    return directory.resolve("server");
  }

  public Path measurementFile() {
    return directory.resolve("measurement");
  }
}
