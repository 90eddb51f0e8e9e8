package dev.shunt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class PackagedJarIT {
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

  @Test
  void everyWorkloadRuns() throws Exception {
    // The larger jobs differ from the smallest only in their number of JVMs.
    List<String> workloads =
        new Catalogue(directory)
            .carried().stream()
                .filter(workload -> workload.ranks() <= 2)
                .map(Workload::toString)
                .toList();
    int status =
        run("--variants tcp --rounds 1 --warmup 0s --duration 50ms " + String.join(" ", workloads));
    assertThat(status).as(output("err")).isZero();
    for (String workload : workloads) {
      assertThat(output("out")).containsPattern("(?m)^" + workload + " +tcp ");
    }
  }

  @Test
  void theCarriedAdapterMovesBytesOverTheRing() throws Exception {
    int status =
        run(
            "blocking --json --set pair=always --set spin=10ms --rounds 1 --warmup 0s --duration 500ms");
    assertThat(status).as(output("err")).isZero();
    JsonObject workload =
        JsonParser.parseString(output("out"))
            .getAsJsonObject()
            .getAsJsonArray("workloads")
            .get(0)
            .getAsJsonObject();
    JsonObject adapter = workload.getAsJsonArray("variants").get(1).getAsJsonObject();
    assertThat(adapter.get("ringShare").getAsDouble()).isPositive();
    assertThat(adapter.get("ratio").getAsDouble()).isPositive();
  }

  @Test
  void anUnknownWorkloadIsNamed() throws Exception {
    assertThat(run("bloking")).isEqualTo(2);
    assertThat(output("err")).contains("'bloking' is not one of [blocking, ").hasLineCount(1);
  }
}
