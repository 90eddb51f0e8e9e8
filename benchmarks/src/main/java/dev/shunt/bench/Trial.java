package dev.shunt.bench;

import dev.shunt.bench.work.End;
import dev.shunt.bench.work.Measurement;
import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Rank;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/** Runs one variant of a workload once, in fresh JVMs. */
record Trial(Setup setup, Workload workload, Variant variant, Plan plan) {
  /** Linux reports process times in hundredths of a second on every architecture that has a JDK. */
  private static final long NANOS_PER_TICK = 10_000_000;

  Round run() throws IOException, InterruptedException {
    Measurement measurement;
    try {
      measurement =
          workload.isStartup() ? timeStarts() : workload.ranks() > 0 ? runJob() : converse();
    } catch (IOException e) {
      Jvm.output(plan.directory()).forEach(System.err::println);
      throw new IOException(workload + " on " + variant + ": " + e.getMessage(), e);
    }
    List<String> output = Jvm.output(plan.directory());
    output.stream()
        .filter(
            line -> setup.verbose() || line.contains("shunt WARN") || line.contains("shunt ERROR"))
        .forEach(System.err::println);
    return new Round(measurement, Traffic.parse(output));
  }

  private Measurement converse() throws IOException, InterruptedException {
    try (Jvm server = start(End.class, "server", workload.program())) {
      server.awaitFile(plan.serverFile());
      try (Jvm client = start(End.class, "client", workload.program())) {
        client.awaitSuccess(plan.warmup().plus(plan.duration()));
      }
      server.awaitSuccess(Duration.ZERO);
    }
    return Measurement.load(plan);
  }

  private Measurement runJob() throws IOException, InterruptedException {
    List<Jvm> ranks = new ArrayList<>();
    try {
      for (int rank = 0; rank < workload.ranks(); rank++) {
        ranks.add(start(Rank.class, Rank.ROLE_PREFIX + rank, Integer.toString(workload.ranks())));
      }
      for (Jvm rank : ranks) {
        // Many JVMs on few cores are slow to start.
        rank.awaitSuccess(plan.warmup().plus(plan.duration()).plusSeconds(ranks.size()));
      }
    } finally {
      ranks.forEach(Jvm::close);
    }
    return Measurement.load(plan);
  }

  private Jvm start(Class<?> main, String role, String argument) throws IOException {
    List<String> command = setup.command(workload, variant, plan.directory());
    command.addAll(List.of("-cp", setup.classPath(workload), main.getName(), role, argument));
    command.addAll(plan.toArguments());
    return new Jvm(role, command, plan.directory(), workload.patience());
  }

  private Measurement timeStarts() throws IOException, InterruptedException {
    // Opening this large jar would slow the plain JVM, and so flatter the agent.
    setup.scratch().extract(workload.program().replace('.', '/') + ".class");
    List<String> command = setup.command(workload, variant, plan.directory());
    command.addAll(List.of("-cp", setup.scratch().resources().toString(), workload.program()));
    startRepeatedly(command, plan.warmup());
    long cpuBefore = cpuNanosOfEndedChildren();
    Histogram samples = startRepeatedly(command, plan.duration());
    return Measurement.of(samples, 1, cpuNanosOfEndedChildren() - cpuBefore, 0);
  }

  private Histogram startRepeatedly(List<String> command, Duration duration)
      throws IOException, InterruptedException {
    Histogram samples = Measurement.newHistogram();
    long end = System.nanoTime() + duration.toNanos();
    do {
      long start = System.nanoTime();
      try (Jvm jvm = new Jvm("program", command, plan.directory(), workload.patience())) {
        jvm.awaitSuccess(Duration.ZERO);
        samples.recordValue(System.nanoTime() - start);
      }
    } while (System.nanoTime() - end < 0);
    return samples;
  }

  /** The sum of cutime and cstime, the 14th and 15th fields after the command's name. */
  private static long cpuNanosOfEndedChildren() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) * NANOS_PER_TICK;
  }
}
