package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A driver and two executors, each under the adapter. */
@Tag("heavy")
class SparkIT {
  private static final int RECORDS = 32_000;
  private static final long PAYLOAD = RECORDS * 256L;

  @AutoClose final Sandbox sandbox = new Sandbox();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSortIsRightAndEveryJvmUsesTheRing(boolean nio) throws Exception {
    Path logs = Files.createDirectory(sandbox.workDir().resolve("logs"));
    String options =
        "%s,spin=20ms,nio=%s,shm-dir=%s,log-file=%s"
            .formatted(Application.FORCED_RING, nio, sandbox.shmDir(), logs.resolve("%p"));
    Jvm cluster =
        new Application("spark")
            .java(
                sandbox,
                "dev.shunt.apps.spark.Cluster",
                "-javaagent:" + Jars.adapter() + "=" + options,
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1")
            .start()
            .deadline(Duration.ofMinutes(4))
            .awaitSuccess();

    assertThat(cluster.stdout()).containsExactly("sorted " + RECORDS);
    List<List<String>> jvms = read(logs);
    assertThat(jvms).as("the driver and two executors").hasSize(3);
    List<ConnectionReport> executors = new ArrayList<>();
    for (List<String> log : jvms) {
      assertThat(log).noneMatch(line -> line.startsWith("shunt WARN "));
      List<ConnectionReport> connections = ConnectionReport.parse(log);
      assertThat(Traffic.bothWays(connections).ring()).as("%s", log).isPositive();
      connections.stream().filter(c -> c.process().contains("Executor")).forEach(executors::add);
    }
    Traffic results =
        Traffic.sent(executors.stream().filter(c -> !joinsTwo(executors, c)).toList());
    assertThat(results.total()).isGreaterThan(PAYLOAD);
    // The driver mostly sleeps between results, and a message that wakes it goes by TCP.
    assertThat(results.ring()).isPositive();
    Traffic shuffle = Traffic.sent(executors.stream().filter(c -> joinsTwo(executors, c)).toList());
    assertThat(shuffle.tcp()).as("shuffle files, sent by transferTo").isGreaterThan(PAYLOAD / 100);
  }

  private static boolean joinsTwo(List<ConnectionReport> executors, ConnectionReport end) {
    return executors.stream()
        .anyMatch(
            other -> other.localPort() == end.peerPort() && other.peerPort() == end.localPort());
  }

  private static List<List<String>> read(Path logs) throws IOException {
    List<List<String>> all = new ArrayList<>();
    try (Stream<Path> files = Files.list(logs)) {
      for (Path file : files.toList()) {
        all.add(Files.readAllLines(file));
      }
    }
    return all;
  }
}
