package dev.shunt.bench;

import com.google.gson.GsonBuilder;
import dev.shunt.bench.work.ChildJvm;
import dev.shunt.bench.work.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
          + " variant's (for streams and the solver the mean, for idle the CPU), so higher is better. The ring's share"
          + " of the bytes includes the warm-up. Exit status: 1 if a round failed, 2 for bad usage."
    })
public final class Main implements Callable<Integer> {
  @Parameters(
      paramLabel = "WORKLOAD",
      description = "What to run (default: all but the applications).")
  List<String> workloadNames = new ArrayList<>();

  @Option(names = "--list", description = "List the workloads.")
  boolean list;

  @Option(
      names = "--variants",
      split = ",",
      paramLabel = "NAME",
      description = "Which of ${COMPLETION-CANDIDATES} to run (default: tcp,adapter).")
  Set<Variant> variants = new LinkedHashSet<>();

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Rounds of each variant (default: 3).")
  int rounds = 3;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "Measured time per round (default: 2s, or longer for slow operations).")
  @Nullable Duration duration;

  @Option(
      names = "--warmup",
      paramLabel = "TIME",
      description = "Warm-up per round (default: see --list).")
  @Nullable Duration warmup;

  @Option(
      names = "--size",
      paramLabel = "SIZE",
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

  private record Report(
      String javaHome,
      int processors,
      boolean oneCore,
      List<String> jvmFlags,
      Map<String, String> agentOptions,
      List<Comparison> workloads) {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main())
            .registerConverter(Duration.class, Values::duration)
            .registerConverter(Integer.class, Values::size)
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
      workloads =
          workloadNames.isEmpty()
              ? catalogue.carried()
              : workloadNames.stream().map(catalogue::named).toList();
    } catch (IOException | CommandLine.TypeConversionException e) {
      return fail(2, e.getMessage());
    }
    Path java = javaHome.resolve("bin/java");
    if (rounds < 1 || Duration.ZERO.equals(duration)) {
      return fail(2, "--rounds must be at least 1, and --duration at least 1ms");
    }
    if (!Files.isExecutable(java)) {
      return fail(2, "--java: " + javaHome + " has no bin/java");
    }
    if (adapter != null && !Files.isRegularFile(adapter)) {
      return fail(2, "--adapter: " + adapter + " is not a file");
    }
    try {
      run(
          workloads,
          new Setup(
              java, jvmFlags, adapter, agentOptions, oneCore, verbose, catalogue, new Scratch()));
      return 0;
    } catch (IOException e) {
      return fail(1, e.getMessage());
    }
  }

  private static void listWorkloads(Catalogue catalogue) {
    String row = "%-14s %6s %8s  %s\n";
    System.out.printf(row, "workload", "size", "warm-up", "measures");
    for (Workload workload : catalogue.all()) {
      System.out.printf(
          row,
          workload,
          workload.size() == 0 ? "-" : workload.size(),
          workload.warmupSeconds() + "s",
          workload.description());
    }
  }

  private void run(List<Workload> workloads, Setup setup) throws IOException, InterruptedException {
    List<Comparison> comparisons = new ArrayList<>();
    List<String> table = new ArrayList<>(List.of(Table.header()));
    try {
      for (Workload workload : workloads) {
        Comparison comparison = compare(setup, workload);
        comparisons.add(comparison);
        comparison
            .variants()
            .forEach(summary -> table.add(Table.row(workload, comparison.size(), summary)));
      }
    } finally {
      // A failure late in a long run does not cost the results before it.
      if (json) {
        Report report =
            new Report(
                javaHome.toString(),
                Runtime.getRuntime().availableProcessors(),
                oneCore,
                jvmFlags,
                agentOptions,
                comparisons);
        System.out.println(
            new GsonBuilder()
                .setPrettyPrinting()
                .serializeNulls()
                .disableHtmlEscaping()
                .create()
                .toJson(report));
      } else if (!comparisons.isEmpty()) {
        table.forEach(System.out::println);
      }
    }
  }

  private Comparison compare(Setup setup, Workload workload)
      throws IOException, InterruptedException {
    int bytes = size == null || workload.size() == 0 ? workload.size() : size;
    Duration warm = warmup == null ? Duration.ofSeconds(workload.warmupSeconds()) : warmup;
    Duration measured =
        duration == null ? Duration.ofSeconds(Math.max(2, workload.leastSeconds())) : duration;
    Map<Variant, List<Round>> results = new EnumMap<>(Variant.class);
    for (int number = 1; number <= rounds; number++) {
      for (Variant variant : variants.isEmpty() ? Variant.DEFAULTS : variants) {
        Plan plan =
            new Plan(workload.name(), bytes, warm, measured, setup.scratch().newDirectory());
        Round round = new Trial(setup, workload, variant, plan).run();
        results.computeIfAbsent(variant, unused -> new ArrayList<>()).add(round);
        System.err.printf(
            "%-14s round %d/%d  %-8s %s%n",
            workload,
            number,
            rounds,
            variant,
            Table.figure(workload.figure(), round.measurement()));
      }
    }
    return Comparison.of(workload, bytes, results);
  }
}
