package dev.shunt.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.shunt.bench.work.NestedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class PackagedJarIT {
  private static final String EAGER = "--set pair=always --set backoff=false --set spin=2ms";

  private static final String SHORT_TERMS = "--jvm=-Daeron.ipc.term.buffer.length=8m";

  @TempDir Path directory;

  private int run(String arguments) throws Exception {
    Path jar =
        Files.copy(Path.of("target/benchmarks.jar"), directory.resolve("copied elsewhere.jar"));
    List<String> command =
        new ArrayList<>(
            List.of(System.getProperty("java.home") + "/bin/java", "-jar", jar.toString()));
    command.addAll(List.of(arguments.split(" ")));
    Process process =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectOutput(directory.resolve("out").toFile())
            .redirectError(directory.resolve("err").toFile())
            .start();
    try {
      return process.waitFor();
    } finally {
      process.destroy();
    }
  }

  private String output(String name) throws IOException {
    return Files.readString(directory.resolve(name));
  }

  private JsonObject json(String arguments) throws Exception {
    int status = run(arguments + " --json --rounds 1 --warmup 0s");
    assertThat(status).as(output("err")).isZero();
    return JsonParser.parseString(output("out")).getAsJsonObject();
  }

  /** By "workload variant". */
  private static Map<String, JsonObject> summaries(JsonObject report) {
    Map<String, JsonObject> summaries = new LinkedHashMap<>();
    for (JsonElement element : report.getAsJsonArray("workloads")) {
      JsonObject workload = element.getAsJsonObject();
      for (JsonElement variant : workload.getAsJsonArray("variants")) {
        JsonObject summary = variant.getAsJsonObject();
        summaries.put(
            workload.get("workload").getAsString() + " " + summary.get("variant").getAsString(),
            summary);
      }
    }
    return summaries;
  }

  @Test
  void everyProgramRuns() throws Exception {
    // The others differ from these only in a number, or run in the tests below.
    String workloads =
        "selector socket netty stream-small h2 pingpong solver-2 startup allocation idle one-core threads connect paced";
    int status = run("--variants tcp --rounds 1 --warmup 0s --duration 50ms " + workloads);
    assertThat(status).as(output("err")).isZero();
    for (String workload : workloads.split(" ", -1)) {
      assertThat(output("out")).containsPattern("(?m)^" + workload + " +tcp ");
    }
  }

  @Test
  void startUpIsComparedWithAnEmptyAgents() throws Exception {
    int status =
        run("--variants empty-agent,adapter --rounds 1 --warmup 0s --duration 1ms startup");

    assertThat(status).as(output("err")).isZero();
    assertThat(output("out")).containsPattern("(?m)^startup +empty-agent ");
  }

  @Test
  void aWholeJobIsTimedFromLaunchToExit() throws Exception {
    long start = System.nanoTime();
    Map<String, JsonObject> summaries =
        summaries(
            json(
                "job-h2-8 job-http job-solver-2 --scale 0.01 --variants adapter --set log=info "
                    + EAGER));
    long elapsed = System.nanoTime() - start;
    assertThat(summaries).hasSize(3);
    for (JsonObject job : summaries.values()) {
      JsonObject overall = job.getAsJsonObject("overall");
      assertThat(overall.get("maxNanos").getAsLong()).isBetween(1L, elapsed);
      assertThat(overall.get("cpuNanos").getAsDouble()).isPositive();
      assertThat(job.get("ringShare").getAsDouble()).isPositive();
    }
    assertThat(
            summaries
                .get("job-http adapter")
                .getAsJsonObject("overall")
                .get("operations")
                .getAsLong())
        .isEqualTo(300);
  }

  @Test
  void aWholeJobRunsOnDefaultOptionsAndShowsItsSpread() throws Exception {
    assertThat(run("job-neighbour-1 --scale 0.001 --rounds 1")).as(output("err")).isZero();
    assertThat(output("out"))
        .containsPattern(
            "job-neighbour-1 . 100 . adapter . [\\d.]+ \\([\\d.]+ to [\\d.]+\\) .* neighbour ")
        .doesNotContain("on the ring");
  }

  @Test
  void theCarriedAdapterUsesTheRingUnlessThePeerHasNoAgent() throws Exception {
    Map<String, JsonObject> summaries =
        summaries(
            json("crowd-1000-paired no-agent-peer --variants adapter --duration 200ms " + EAGER));
    assertThat(summaries.get("crowd-1000-paired adapter").get("ringShare").getAsDouble())
        .isPositive();
    assertThat(summaries.get("crowd-1000-paired adapter").getAsJsonArray("tcpReasons"))
        .as("all have paired")
        .allMatch(reason -> reason.getAsString().startsWith("not-paying"));
    assertThat(summaries.get("no-agent-peer adapter").get("ringShare").getAsDouble()).isZero();
  }

  @Test
  void peersCarryAStreamWhereTheyCan() throws Exception {
    assertThat(
            summaries(
                json("stream-large --variants aeron,busy-tcp,flag --duration 50ms " + SHORT_TERMS)))
        .containsOnlyKeys("stream-large aeron", "stream-large busy-tcp");
    assertThat(output("err")).contains("skipped stream-large on flag");
  }

  @Test
  void theChartHasEveryPeerAtEverySize() throws Exception {
    JsonArray sizes =
        json("--chart chart.svg --duration 5ms " + SHORT_TERMS).getAsJsonArray("chart");
    assertThat(sizes.asList().stream().map(size -> size.getAsJsonObject().get("size").getAsInt()))
        .startsWith(8)
        .endsWith(1 << 20);
    assertThat(sizes)
        .allMatch(size -> size.getAsJsonObject().getAsJsonArray("variants").size() == 6);
    // Text is drawn as outlines, so the last line is known by its colour.
    assertThat(output("chart.svg")).contains("<svg", "stroke=\"rgb(86,180,233)\"");
  }

  @Test
  void aWorkloadWithoutItsCgroupIsSkipped() throws Exception {
    assertThat(run("quota --cgroup . --rounds 1 --warmup 0s --duration 200ms"))
        .as(output("err"))
        .isZero();
    assertThat(output("err")).contains("skipped quota: . is not a cgroup");
  }

  @Test
  void aQuotaHoldsItsProcessesAndIsRemoved() throws Exception {
    Path membership = directory.resolve("membership");
    Path java = Files.createDirectory(directory.resolve("bin")).resolve("java");
    Files.writeString(
        java,
        "#!/bin/sh\ngrep shunt-benchmarks /proc/self/cgroup >>%s\nexec %s/bin/java \"$@\"\n"
            .formatted(membership, System.getProperty("java.home")));
    assertThat(java.toFile().setExecutable(true)).isTrue();
    Map<String, JsonObject> summaries =
        summaries(json("quota-neighbour --java . --variants tcp --duration 200ms"));
    assumeFalse(output("err").contains("skipped"), output("err"));
    assertThat(summaries.get("quota-neighbour tcp").get("neighbourRate").getAsDouble())
        .isPositive();
    List<String> groups = Files.readAllLines(membership);
    assertThat(groups).hasSize(3).containsOnly(groups.get(0));
    assertThat(Cgroup.own().resolve(Path.of(groups.get(0)).getFileName())).doesNotExist();
  }

  @Test
  void anApplicationHasItsOwnClassPathAndItsChildrenCount() throws Exception {
    Path module = directory.resolve("applications/nested");
    Path jar = Files.createDirectories(module.resolve("target")).resolve("app.jar");
    String entry = NestedServer.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry(entry));
      Files.copy(Path.of("target/test-classes", entry), out);
    }
    Files.writeString(
        module.resolve("workloads.json"),
        "[{name: nested, description: d, figure: median, size: 64, program: %s}]"
            .formatted(NestedServer.class.getName()));
    JsonObject adapter =
        summaries(json("nested --applications applications --verbose --duration 300ms " + EAGER))
            .get("nested adapter");
    assertThat(adapter.get("ringShare").getAsDouble()).isPositive();
    assertThat(adapter.get("ratio").getAsDouble()).isPositive();
    assertThat(output("err")).containsPattern("child-\\d+: shunt INFO .* connection ");
  }

  @Test
  void anUnknownWorkloadIsNamed() throws Exception {
    assertThat(run("bloking")).isEqualTo(2);
    assertThat(output("err")).contains("'bloking' is not one of [", " blocking, ").hasLineCount(1);
  }
}
