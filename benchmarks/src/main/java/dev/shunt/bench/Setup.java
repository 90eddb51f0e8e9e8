package dev.shunt.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How measured JVMs are started, whatever the workload.
 *
 * @param aeronJava what runs the Aeron variant, or null if no JDK at hand can
 * @param adapter the user's adapter.jar, or null for the one that this jar carries
 * @param cgroup where to make cgroups, or null for this process's own
 */
record Setup(
    Path java,
    @Nullable Path aeronJava,
    List<String> jvmFlags,
    @Nullable Path adapter,
    Map<String, String> agentOptions,
    boolean oneCore,
    @Nullable Path cgroup,
    boolean verbose,
    Catalogue catalogue,
    Scratch scratch) {

  Path adapterJar() throws IOException {
    return adapter != null ? adapter : scratch.extract("dev/shunt/bench/adapter.jar");
  }

  String classPath(Workload workload) throws IOException {
    Application application = catalogue.applicationOf(workload);
    return application == null
        ? System.getProperty("java.class.path")
        : application.classPath(scratch);
  }

  /**
   * Put before the commands of one round, holds them to the workload's cores, quota and network.
   */
  List<String> newLauncher(Workload workload) throws IOException, Skipped {
    List<String> launcher = new ArrayList<>();
    if (workload.quotaPercent() > 0) {
      try {
        Path parent = cgroup != null ? cgroup : Cgroup.own();
        launcher.addAll(scratch.newCgroup(parent, workload.quotaPercent()).launcher());
      } catch (IOException e) {
        throw new Skipped(e.getMessage() + " (see --cgroup)");
      }
    }
    if (workload.natRule()) {
      launcher.addAll(scratch.newNatNamespace().launcher());
    }
    int cores = oneCore ? 1 : workload.cores();
    if (cores > 0) {
      launcher.addAll(List.of("taskset", "-c", firstAllowedCpus(cores)));
    }
    return launcher;
  }

  private static String firstAllowedCpus(int count) throws IOException {
    Matcher allowed =
        Pattern.compile("Cpus_allowed_list:\\s*(\\S+)")
            .matcher(Files.readString(Path.of("/proc/self/status")));
    if (!allowed.find()) {
      throw new IOException("/proc/self/status does not say which CPUs are allowed");
    }
    return Stream.of(allowed.group(1).split(",", -1))
        .map(range -> range.split("-", -1))
        .flatMapToInt(
            ends ->
                IntStream.rangeClosed(
                    Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])))
        .limit(count)
        .mapToObj(Integer::toString)
        .collect(Collectors.joining(","));
  }
}
