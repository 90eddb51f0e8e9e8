package dev.shunt.bench;

import dev.shunt.bench.work.End;
import dev.shunt.bench.work.Measurement;
import dev.shunt.bench.work.Neighbour;
import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Rank;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Runs one variant of a workload once, in fresh JVMs.
 *
 * @param launcher what to put before each command
 * @param othersTime how long it may have to wait for variants with which it takes turns
 */
record Trial(
    Setup setup,
    Workload workload,
    Variant variant,
    List<String> launcher,
    List<Plan> plans,
    Duration othersTime) {
  /** Linux reports process times in hundredths of a second on every architecture that has a JDK. */
  private static final long NANOS_PER_TICK = 10_000_000;

  private static final Duration LONGEST_JOB = Duration.ofMinutes(15);

  /** Returns a round for each plan. Their traffic is that of all plans together. */
  List<Round> run() throws IOException, InterruptedException {
    List<Measurement> measurements;
    try {
      measurements = workload.isStartup() ? List.of(timeStarts()) : runBesideNeighbour();
    } catch (IOException e) {
      Jvm.output(directory()).stream()
          .filter(line -> setup.verbose() || !line.contains("shunt INFO"))
          .forEach(System.err::println);
      throw new IOException(workload + " on " + variant + ": " + e.getMessage(), e);
    }
    List<String> output = Jvm.output(directory());
    output.stream()
        .filter(
            line -> setup.verbose() || line.contains("shunt WARN") || line.contains("shunt ERROR"))
        .forEach(System.err::println);
    Traffic traffic = Traffic.parse(output);
    double neighbourRate = workload.neighbourThreads() > 0 ? Neighbour.rate(directory()) : 0;
    return measurements.stream().map(taken -> new Round(taken, traffic, neighbourRate)).toList();
  }

  private Plan plan() {
    return plans.get(0);
  }

  Path directory() {
    return plan().directory();
  }

  private Duration planned() {
    return plans.stream()
        .map(plan -> plan.isWholeJob() ? LONGEST_JOB : plan.warmup().plus(plan.duration()))
        .reduce(othersTime, Duration::plus);
  }

  private List<Measurement> runBesideNeighbour() throws IOException, InterruptedException {
    try (Jvm neighbour = startNeighbour()) {
      if (neighbour != null) {
        neighbour.awaitFile(Neighbour.startedFile(directory()));
      }
      List<Measurement> measurements = plan().isWholeJob() ? List.of(timeJob()) : collect();
      if (neighbour != null) {
        neighbour.awaitSuccess(Duration.ZERO);
      }
      return measurements;
    }
  }

  /** From the first launch to the last exit, but a server that is no JVM counts as running. */
  private Measurement timeJob() throws IOException, InterruptedException {
    // Building a command extracts the jars that it names, which is no part of the job.
    command(variant, setup.classPath(workload), workload.program());
    long cpuBefore = cpuNanosOfEndedChildren();
    long launch = System.nanoTime();
    Span clients = runProcesses();
    long start = workload.plainServer() ? clients.start() : launch;
    long end = workload.plainServer() ? clients.end() : System.nanoTime();
    Neighbour.tellMeasuredTime(directory(), start, end);
    return Measurement.ofJob(
        plan().operations(), end - start, cpuNanosOfEndedChildren() - cpuBefore);
  }

  /** Takes what the processes have measured for themselves. */
  private List<Measurement> collect() throws IOException, InterruptedException {
    runProcesses();
    List<Measurement> measurements = new ArrayList<>();
    for (Plan plan : plans) {
      measurements.add(Measurement.load(plan));
    }
    return measurements;
  }

  private record Span(long start, long end) {}

  /** Returns when the client ran, or the ranks. */
  private Span runProcesses() throws IOException, InterruptedException {
    if (workload.ranks() == 0) {
      return converse();
    }
    long start = System.nanoTime();
    runRanks();
    return new Span(start, System.nanoTime());
  }

  /** A JVM that only starts another program has no agent. */
  private Span converse() throws IOException, InterruptedException {
    Variant serverVariant = workload.plainServer() ? Variant.TCP : variant;
    Variant clientVariant = workload.nativeClient() ? Variant.TCP : variant;
    try (Jvm server = start(serverVariant, End.class, "server", workload.program())) {
      server.awaitFile(plan().serverFile());
      long start = System.nanoTime();
      try (Jvm client = start(clientVariant, End.class, "client", workload.program())) {
        // Each further plan needs time to connect.
        client.awaitSuccess(planned().plusSeconds(5L * (plans.size() - 1)));
      }
      Span span = new Span(start, System.nanoTime());
      server.awaitSuccess(Duration.ZERO);
      return span;
    }
  }

  private @Nullable Jvm startNeighbour() throws IOException {
    if (workload.neighbourThreads() == 0) {
      return null;
    }
    List<String> command =
        command(Variant.TCP, setup.classPath(workload), Neighbour.class.getName());
    command.addAll(List.of(Integer.toString(workload.neighbourThreads()), directory().toString()));
    return new Jvm("neighbour", command, directory(), workload.patience());
  }

  private void runRanks() throws IOException, InterruptedException {
    List<Jvm> ranks = new ArrayList<>();
    try {
      for (int rank = 0; rank < workload.ranks(); rank++) {
        ranks.add(
            start(
                variant, Rank.class, Rank.ROLE_PREFIX + rank, Integer.toString(workload.ranks())));
      }
      for (Jvm rank : ranks) {
        // Many JVMs on few cores are slow to start.
        rank.awaitSuccess(planned().plusSeconds(ranks.size()));
      }
    } finally {
      ranks.forEach(Jvm::close);
    }
  }

  private Jvm start(Variant own, Class<?> main, String role, String argument) throws IOException {
    List<String> command = command(own, setup.classPath(workload), main.getName());
    command.addAll(List.of(role, argument));
    plans.forEach(plan -> command.addAll(plan.toArguments()));
    return new Jvm(role, command, directory(), workload.patience());
  }

  private List<String> command(Variant own, String classPath, String main) throws IOException {
    List<String> command = new ArrayList<>(launcher);
    command.addAll(variant.launcher(setup, workload));
    command.addAll(own.command(setup, workload, directory()));
    command.addAll(workload.jvmFlags());
    command.addAll(setup.jvmFlags());
    command.addAll(List.of("-cp", classPath, main));
    return command;
  }

  private Measurement timeStarts() throws IOException, InterruptedException {
    // Opening this large jar would slow the plain JVM, and so flatter the agent.
    setup.scratch().extract(workload.program().replace('.', '/') + ".class");
    List<String> command =
        command(variant, setup.scratch().resources().toString(), workload.program());
    startRepeatedly(command, plan().warmup());
    long cpuBefore = cpuNanosOfEndedChildren();
    Histogram samples = startRepeatedly(command, plan().duration());
    return Measurement.of(samples, 1, cpuNanosOfEndedChildren() - cpuBefore, 0);
  }

  private Histogram startRepeatedly(List<String> command, Duration duration)
      throws IOException, InterruptedException {
    Histogram samples = Measurement.newHistogram();
    long end = System.nanoTime() + duration.toNanos();
    do {
      long start = System.nanoTime();
      try (Jvm jvm = new Jvm("program", command, directory(), workload.patience())) {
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
