package dev.shunt.it.junit;

import static dev.shunt.it.junit.Suite.results;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.junit.Suite.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code shunt-junit}, under the samples of this package. */
class ExtensionIT {
  @AutoClose final Sandbox sandbox = new Sandbox();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void faultsAreArmedAimedAndLifted(boolean onTheRing) throws Exception {
    JvmCommand command = suite("ArmingSample");
    if (onTheRing) {
      command.adapter("pair=always,backoff=false,spin=20ms,contact=60s,log=info");
    }
    Jvm jvm = command.run();

    List<Result> results = results(jvm);
    assertThat(results).hasSize(12);
    assertThat(results)
        .allSatisfy(
            result ->
                assertThat(result.status())
                    .as("%s", result)
                    .isEqualTo(result.method().startsWith("fails") ? "FAILED" : "SUCCESSFUL"));
    assertThat(last(results, "failsAtTheCloseOfAnIdleFault").message())
        .endsWith("the fault 'reset:port=9' never fired");
    assertThat(last(results, "failsAtItsEndWithAnIdleFault").message())
        .contains("the fault 'connect-refused' never fired");
    assertThat(last(results, "failsWithAFaultArmed").message()).endsWith("its own failure");
    assertThat(jvm.connections().stream().anyMatch(report -> report.ringBytes() > 0))
        .isEqualTo(onTheRing);
    assertThat(jvm.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theNetworkIsModelled(boolean onTheRing) throws Exception {

    JvmCommand command =
        suite("NetworkSample")
            .netty("4.2")
            .flags(hosts(), "-Dio.netty.machineId=02:00:00:00:00:01");
    if (onTheRing) {
      command.adapter("pair=always,backoff=false,spin=20ms,contact=60s,log=info");
    }
    Jvm jvm = command.run();

    assertThat(results(jvm)).hasSize(15).allMatch(ExtensionIT::passed);
    assertThat(jvm.connections().stream().anyMatch(report -> report.ringBytes() > 0))
        .isEqualTo(onTheRing);
    assertThat(jvm.warnings()).isEmpty();
  }

  @Test
  @Tag("heavy")
  void aHardShakeFindsWrongAnswersAndLeaksAlsoOnAPool() throws Exception {
    List<Result> results =
        results(
            suite(
                    Stream.of("careful", "pooled", "outOfStep", "pasted", "leaky")
                        .map("HardSample#"::concat)
                        .toArray())
                .run());

    assertThat(results)
        .filteredOn(result -> result.status().equals("FAILED"))
        .extracting(Result::method)
        .containsExactlyInAnyOrder("outOfStep", "pasted", "leaky");
    assertThat(of(results, "pooled")).anyMatch(result -> result.name().contains("late at byte"));
    for (String method : List.of("outOfStep", "pasted")) {
      assertThat(last(results, method).message())
          .contains("The test took a wrong answer")
          .endsWith("@Shake(faults = \"late:connection=o1:after=0:hurry=200ms\", hard = true)");
    }
    assertThat(last(results, "leaky").message())
        .containsPattern("At .*LineClient.socket\\(LineClient.java:\\d+\\), a socket is opened");
  }

  @Test
  void shakingTakesParametersFromItsClassAndNotFromItsMethod() throws Exception {
    List<Result> results =
        results(suite("HardSample#parameterized(java.lang.String)", "HardSample$Cases").run());

    assertThat(last(results, "parameterized").message())
        .contains("cannot share a method", "@ParameterizedClass");
    assertThat(of(results, "eachCase")).hasSize(4).allMatch(ExtensionIT::passed);
  }

  @ParameterizedTest
  @CsvSource({"4.2,false", "4.2,true", "4.1,true"})
  void faultsReachNettysOlderConnections(String copy, boolean epoll) throws Exception {
    Jvm jvm = suite("LateSample").netty(copy).flags("-Depoll=" + epoll, hosts()).run();

    assertThat(results(jvm)).as("%s", jvm).singleElement().matches(ExtensionIT::passed);
  }

  @Test
  void withoutNettyHttpIsReadByTurns() throws Exception {
    JvmCommand explainer =
        sandbox.java(Explainer.class, Jars.built("cli/src/test/resources/format-1-threads.shunt"));
    Stream.of("shunt-analysis", "shunt-core", "HdrHistogram").forEach(explainer::libraries);

    assertThat(explainer.run().stdout()).anyMatch(line -> line.contains("not decoded"));
  }

  @Test
  void shakingNamesTheLineAndARuleThatHoldsAfterOtherTests() throws Exception {
    List<Result> results = shake("careful", "pooled", "careless", "pasted", "skipping");

    assertThat(of(results, "careful")).hasSize(21).allMatch(ExtensionIT::passed);
    assertThat(of(results, "pooled")).hasSize(4).allMatch(ExtensionIT::passed);
    assertThat(of(results, "skipping")).hasSize(3).allMatch(ExtensionIT::passed);
    assertThat(results).filteredOn(result -> result.status().equals("FAILED")).hasSize(2);
    for (String method : List.of("careless", "pasted")) {
      assertThat(last(results, method).message())
          .containsPattern(
              "At .*LineClient.askCarelessly\\(LineClient.java:\\d+\\), a read stopped")
          .contains("at dev.shunt.it.junit.ShakenSample.careless(")
          .doesNotContain("reflect", "org.junit")
          .endsWith("@Shake(faults = \"short-read:connection=d1:at=7\", runs = 1)");
      assertThat(last(results, method).cause()).contains("expected: <hello> but was: <h>");
    }
    assertThat(temporary()).isEmptyDirectory();
  }

  @Test
  void shakingNeverPassesWithoutFaults() throws Exception {
    List<Result> results = shake("socketless", "broken", "assuming", "misspelt");

    assertThat(last(results, "socketless").message()).contains("nothing to inject");
    assertThat(of(results, "broken")).singleElement().asString().contains("FAILED", "<bye>");
    assertThat(of(results, "assuming")).singleElement().asString().contains("ABORTED", "today");
    assertThat(last(results, "misspelt").message()).contains("timeout: expected a duration");
  }

  @Test
  @Tag("heavy")
  void aHangEndsWithItsExplanationAndTheSuiteGoesOn() throws Exception {
    List<Result> results = shake("hanging", "stuckElsewhere", "careful");

    assertThat(last(results, "hanging").message())
        .contains("ShakenSample.hanging(", "short-write:connection=d1", "deadlock: ");
    assertThat(last(results, "stuckElsewhere").message()).contains("timed out", "askCarelessly(");
    assertThat(of(results, "careful")).hasSize(21).allMatch(ExtensionIT::passed);
  }

  @Test
  @Tag("heavy")
  void aThreadThatNothingFreesEndsTheJvm() throws Exception {
    Jvm jvm = suite("ShakenSample#stuck").start();

    assertThat(jvm.awaitExit()).isEqualTo(1);
    assertThat(String.join("\n", jvm.stderr()))
        .contains("askCarelessly(", "Semaphore.acquireUninterruptibly(");
    assertThat(temporary()).isEmptyDirectory();
  }

  @Test
  void noFaultTouchesAParallelTest() throws Exception {
    String parallel = "-Djunit.jupiter.execution.parallel.";
    Jvm jvm =
        suite("ParallelSample$Bystanders", "ParallelSample$Injecting", "ParallelSample$Shaken")
            .flags(
                parallel + "enabled=true",
                parallel + "mode.default=concurrent",
                parallel + "config.strategy=fixed",
                parallel + "config.fixed.parallelism=6")
            .run();

    assertThat(results(jvm)).hasSize(3 * 20 + 10 + 6).allMatch(ExtensionIT::passed);
  }

  @Test
  void anAgentThatIsOffFailsTheTest() throws Exception {
    assertThat(results(suite("ShakenSample#careful").env("SHUNT_ENABLED", "false").run()))
        .singleElement()
        .asString()
        .contains("FAILED", "has switched the agent off");
  }

  private List<Result> shake(String... methods) throws Exception {
    return results(suite(Stream.of(methods).map("ShakenSample#"::concat).toArray()).run());
  }

  private JvmCommand suite(Object... tests) throws IOException {
    return Suite.command(sandbox, tests).flags("-Djava.io.tmpdir=" + temporary());
  }

  private String hosts() throws IOException {
    return "-Djdk.net.hosts.file="
        + Files.writeString(
            sandbox.workDir().resolve("hosts"), "127.0.0.1 localhost one two server\n");
  }

  private Path temporary() throws IOException {
    return Files.createDirectories(sandbox.workDir().resolve("tmp"));
  }

  private static List<Result> of(List<Result> results, String method) {
    return results.stream().filter(result -> result.method().equals(method)).toList();
  }

  private static Result last(List<Result> results, String method) {
    return of(results, method).stream().reduce((first, second) -> second).orElseThrow();
  }

  private static boolean passed(Result result) {
    return result.status().equals("SUCCESSFUL");
  }
}
