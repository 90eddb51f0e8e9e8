package dev.shunt.bench;

import com.google.gson.GsonBuilder;
import dev.shunt.bench.work.ChildJvm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of benchmarks.jar. */
@Command(
    name = "java -jar benchmarks.jar",
    sortOptions = false,
    description =
        "Runs each workload in fresh JVMs, in alternating rounds of variants, and checks every byte.",
    footer = {
      "",
      "Figures are medians over the rounds; max and stalls (40 ms or more) cover all rounds. CPU is"
          + " all processes'; allocation is the client thread's. The ratio is TCP's median over the"
          + " variant's (for throughput the mean, for idle and paced the CPU), so higher is better. The ring's share"
          + " of the bytes includes the warm-up. Exit status: 1 if a round failed, 2 for bad usage."
    })
public final class Main implements Callable<Integer> {
  private static final int MAX_SCALE = 30;

  @Parameters(
      paramLabel = "WORKLOAD",
      description = "What to run (default: the warmed-up workloads, without the applications).")
  List<String> workloadNames = new ArrayList<>();

  @Option(names = "--list", description = "List the workloads.")
  boolean list;

  @Option(
      names = "--jobs",
      description = "Time the whole jobs, from a cold start, on default options.")
  boolean jobs;

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Multiply the work of each whole job: 1 is its short size, and 6 its long one.")
  double scale = 1;

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Measure the round trip from 8 bytes to 1 MiB, and draw it as SVG.")
  @Nullable Path chart;

  @Option(
      names = "--variants",
      split = ",",
      paramLabel = "NAME",
      description =
          "Which of ${COMPLETION-CANDIDATES} to run (default: tcp,adapter, and library where one end is no JVM; for the chart, every transport).")
  Set<Variant> variants = new LinkedHashSet<>();

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Rounds of each variant (default: 3; 5 for a whole job).")
  @Nullable Integer rounds;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "Measured time per round (default: 2s; more for some workloads).")
  @Nullable Duration duration;

  @Option(
      names = "--warmup",
      paramLabel = "TIME",
      description = "Warm-up per round (default: see --list).")
  @Nullable Duration warmup;

  @Option(
      names = "--size",
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "Message size, such as 64 or 16k (default: see --list).")
  @Nullable Integer size;

  @Option(
      names = "--java",
      paramLabel = "HOME",
      description = "The JDK to measure (default: this one).")
  Path javaHome = Path.of(System.getProperty("java.home"));

  @Option(names = "--jvm", paramLabel = "FLAG", description = "A flag for every measured JVM.")
  List<String> jvmFlags = new ArrayList<>();

  @Option(names = "--one-core", description = "Pin both ends to one CPU with taskset.")
  boolean oneCore;

  @Option(
      names = "--adapter",
      paramLabel = "JAR",
      description = "Measure this jar, not the one carried.")
  @Nullable Path adapter;

  @Option(
      names = "--applications",
      paramLabel = "DIR",
      description = "The real applications' modules (default: ../../applications from this jar).")
  @Nullable Path applications;

  @Option(
      names = "--cgroup",
      paramLabel = "DIR",
      description = "Where to make the cgroup for a CPU quota (default: in this process's own).")
  @Nullable Path cgroup;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "An agent option.")
  Map<String, String> agentOptions = new LinkedHashMap<>();

  @Option(names = "--json", description = "Print JSON, with every round, in place of the table.")
  boolean json;

  @Option(names = "--verbose", description = "Show all that the measured JVMs print.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private @Nullable Path aeronHome;

  private record Report(
      String javaHome,
      @Nullable String aeronJavaHome,
      int processors,
      boolean oneCore,
      List<String> jvmFlags,
      Map<String, String> agentOptions,
      List<Comparison> workloads,
      List<Comparison> chart) {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main())
            .registerConverter(Duration.class, Values::duration)
            .registerConverter(Variant.class, name -> Values.oneOf(List.of(Variant.values()), name))
            .setParameterExceptionHandler((problem, unused) -> fail(2, problem.getMessage()))
            .execute(arguments));
  }

  private static int fail(int status, @Nullable String message) {
    System.err.println("benchmarks: " + message);
    return status;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (applications != null && !Files.isDirectory(applications)) {
      return fail(2, "--applications: " + applications + " is not a directory");
    }
    Catalogue catalogue;
    List<Workload> workloads;
    try {
      catalogue =
          new Catalogue(
              applications != null
                  ? applications
                  : ChildJvm.jarOf(Main.class).resolve("../../../applications").normalize());
      if (list) {
        listWorkloads(catalogue);
        return 0;
      }
      if (jobs && workloadNames.isEmpty()) {
        workloadNames.addAll(catalogue.jobNames());
      }
      workloads = workloadNames.stream().map(catalogue::named).toList();
    } catch (IOException | CommandLine.TypeConversionException e) {
      return fail(2, e.getMessage());
    }
    Path java = javaHome.resolve("bin/java");
    if ((rounds != null && rounds < 1) || Duration.ZERO.equals(duration)) {
      return fail(2, "--rounds must be at least 1, and --duration at least 1ms");
    }
    if (!(scale > 0 && scale <= MAX_SCALE)) {
      return fail(2, "--scale must be more than 0, and at most " + MAX_SCALE);
    }
    if (!Files.isExecutable(java)) {
      return fail(2, "--java: " + javaHome + " has no bin/java");
    }
    if (adapter != null && !Files.isRegularFile(adapter)) {
      return fail(2, "--adapter: " + adapter + " is not a file");
    }
    if (chart != null
        && (Files.isDirectory(chart)
            || !Files.isWritable(chart.toAbsolutePath().resolveSibling("")))) {
      return fail(2, "--chart: cannot write " + chart);
    }
    try {
      aeronHome = AeronJdk.choose(javaHome, Path.of(System.getProperty("java.home")));
      return run(
          workloads,
          new Setup(
              java,
              aeronHome == null ? null : aeronHome.resolve("bin/java"),
              jvmFlags,
              adapter,
              agentOptions,
              oneCore,
              cgroup,
              verbose,
              catalogue,
              new Scratch()));
    } catch (IOException e) {
      return fail(1, e.getMessage());
    }
  }

  private static void listWorkloads(Catalogue catalogue) {
    String row = "%-20s %6s %8s  %s\n";
    System.out.printf(row, "workload", "size", "warm-up", "measures");
    for (Workload workload : catalogue.all()) {
      System.out.printf(
          row,
          workload,
          workload.size() == 0 ? "-" : workload.size(),
          workload.isWholeJob() ? "-" : workload.warmupSeconds() + "s",
          workload.description());
    }
  }

  private int run(List<Workload> named, Setup setup) throws IOException, InterruptedException {
    Session session =
        new Session(setup, new Session.Choices(rounds, warmup, duration, size, scale));
    try {
      if (chart == null || !named.isEmpty()) {
        session.compare(named.isEmpty() ? setup.catalogue().carried() : named, variants);
      }
      if (chart != null) {
        session.sweep(variants.isEmpty() ? Variant.CHARTED : variants);
        new Chart(session.bySize).write(chart);
      }
    } finally {
      // A failure late in a long run does not cost the results before it.
      String text = json ? toJson(session) : toText(session, setup.catalogue());
      System.out.writeBytes(text.getBytes(StandardCharsets.UTF_8));
      System.out.flush();
    }
    return 0;
  }

  private String toJson(Session session) {
    Report report =
        new Report(
            javaHome.toString(),
            Objects.toString(aeronHome, null),
            Runtime.getRuntime().availableProcessors(),
            oneCore,
            jvmFlags,
            agentOptions,
            session.comparisons,
            session.bySize);
    return new GsonBuilder()
            .setPrettyPrinting()
            .serializeNulls()
            .disableHtmlEscaping()
            .create()
            .toJson(report)
        + "\n";
  }

  private String toText(Session session, Catalogue catalogue) {
    List<String> parts = new ArrayList<>();
    List<Comparison> warm = new ArrayList<>();
    List<Comparison> whole = new ArrayList<>();
    session.comparisons.forEach(
        each -> (catalogue.named(each.workload()).isWholeJob() ? whole : warm).add(each));
    if (!whole.isEmpty()) {
      parts.add(JobTable.of(whole));
    }
    if (!warm.isEmpty()) {
      parts.add(Table.of(warm, catalogue));
    }
    if (!session.bySize.isEmpty()) {
      parts.add(new Chart(session.bySize).markdown());
    }
    if (session.ran(Variant.AERON) && !javaHome.equals(aeronHome)) {
      parts.add(AeronJdk.LIMIT + ", so it ran on JDK " + Runtime.version().feature() + ".\n");
    }
    return String.join("\n", parts);
  }
}
