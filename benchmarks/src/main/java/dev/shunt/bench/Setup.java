package dev.shunt.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How measured JVMs are started, whatever the workload.
 *
 * @param adapter the user's adapter.jar, or null for the one that this jar carries
 */
record Setup(
    Path java,
    List<String> jvmFlags,
    @Nullable Path adapter,
    Map<String, String> agentOptions,
    boolean oneCore,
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

  /** Up to the class path. */
  List<String> command(Workload workload, Variant variant, Path directory) throws IOException {
    List<String> command = new ArrayList<>();
    if (oneCore) {
      command.addAll(List.of("taskset", "-c", firstAllowedCpu()));
    }
    command.addAll(variant.command(this, workload, directory));
    command.addAll(workload.jvmFlags());
    command.addAll(jvmFlags);
    return command;
  }

  private static String firstAllowedCpu() throws IOException {
    Matcher allowed =
        Pattern.compile("Cpus_allowed_list:\\s*(\\d+)")
            .matcher(Files.readString(Path.of("/proc/self/status")));
    if (!allowed.find()) {
      throw new IOException("/proc/self/status does not say which CPUs are allowed");
    }
    return allowed.group(1);
  }
}
