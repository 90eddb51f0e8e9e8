package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.scenario.End;
import dev.shunt.it.scenario.Scenario;
import dev.shunt.it.scenario.ScenarioMain;
import dev.shunt.it.scenario.StackScenarios;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs every scenario without the adapter, then under several of its settings, and requires the
 * same transcript. {@code -Dit.scenarios=REGEX} picks scenarios by name.
 */
class ScenariosIT {
  private static final String CHOSEN = System.getProperty("it.scenarios", ".*");
  private static final String PAIR = "log=info,pair=always,backoff=false";

  /**
   * Outlasts a scenario's deadline: the ring is sure to be used, and a spin that nothing ends
   * hangs.
   */
  private static final String ENDLESS_SPIN = PAIR + ",spin=60s,contact=60s";

  private static final String SHORT_SPIN = PAIR + ",spin=20us,contact=60s";

  private static final String POLL =
      "-Djava.nio.channels.spi.SelectorProvider=sun.nio.ch.PollSelectorProvider";
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private static Path keyStore;
  private static ScenarioRun plain;

  @BeforeAll
  static void runWithoutTheAdapter(@TempDir Path folder) throws Exception {
    keyStore = folder.resolve("keys.p12");
    Process keytool =
        new ProcessBuilder(
                Jdk.tool("keytool"),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost",
                "-keystore",
                keyStore.toString(),
                "-storepass",
                StackScenarios.PASSWORD)
            .start();
    assertThat(keytool.waitFor()).as("keytool's status").isZero();
    plain = run(CHOSEN, jvm -> jvm, jvm -> jvm);
  }

  @TestFactory
  Stream<DynamicTest> onTheRing() throws Exception {
    return compare(CHOSEN, jvm -> jvm.adapter(ENDLESS_SPIN), ScenariosIT::usedTheRing);
  }

  /** Most scenarios end before they are busy, so their calls have passes and skip the layers. */
  @TestFactory
  Stream<DynamicTest> onDefaultOptions() throws Exception {
    return compare(
        CHOSEN,
        jvm -> jvm.adapter("log=info"),
        (scenario, run) -> assertThat(run.connections(scenario)).hasSize(run.ends(scenario)));
  }

  @TestFactory
  Stream<DynamicTest> onTheSmallestRing() throws Exception {
    return compare(
        CHOSEN,
        jvm -> jvm.adapter(ENDLESS_SPIN + ",ring=64").flags("-Xverify:all"),
        ScenariosIT::usedTheRing);
  }

  @TestFactory
  Stream<DynamicTest> whileRecording() throws Exception {
    return compare(CHOSEN, jvm -> jvm.adapter(ENDLESS_SPIN + ",trace=t"), ScenariosIT::usedTheRing);
  }

  @TestFactory
  Stream<DynamicTest> whenSplit() throws Exception {
    return compare(
        "(?=.*(gather|scatter))(?:" + CHOSEN + ")",
        jvm -> jvm.adapter(ENDLESS_SPIN + ",split=true"),
        ScenariosIT::usedTheRing);
  }

  @TestFactory
  Stream<DynamicTest> withFlappingGates() throws Exception {
    return compare(CHOSEN, jvm -> jvm.adapter(SHORT_SPIN + ",ring=64"), ScenariosIT::pairedAsleep);
  }

  /** The path changes after every few writes, and unread bytes are recalled. */
  @TestFactory
  Stream<DynamicTest> inCloseContactWithTheKernel() throws Exception {
    return compare(
        CHOSEN, jvm -> jvm.adapter(ENDLESS_SPIN + ",contact=300us"), ScenariosIT::paired);
  }

  @TestFactory
  Stream<DynamicTest> withThePollSelector() throws Exception {
    return compare(
        selectorScenarios(),
        jvm -> jvm.adapter(ENDLESS_SPIN).flags(POLL),
        ScenariosIT::usedTheRing);
  }

  @TestFactory
  Stream<DynamicTest> withThePollSelectorAsleep() throws Exception {
    return compare(
        selectorScenarios(), jvm -> jvm.adapter(SHORT_SPIN).flags(POLL), ScenariosIT::pairedAsleep);
  }

  @TestFactory
  Stream<DynamicTest> withBothEndsInOneJvm() throws Exception {
    // Two virtual threads that spin without end would need two carriers.
    String names = "(?!virtual)(?:" + CHOSEN + ")";
    try (Sandbox sandbox = new Sandbox()) {
      Jvm both = command(sandbox, "both", names).adapter(ENDLESS_SPIN).start();
      ScenarioRun run = new ScenarioRun(List.of(both.deadline(LIMIT).awaitSuccess()));
      return tests(names, run, ScenariosIT::usedTheRing);
    }
  }

  @TestFactory
  Stream<DynamicTest> withAnAgentlessClient() throws Exception {
    return tests(
        CHOSEN, run(CHOSEN, jvm -> jvm.adapter(PAIR), jvm -> jvm), ScenariosIT::stayedOnTcp);
  }

  @TestFactory
  Stream<DynamicTest> withTheDummyAsServer() throws Exception {
    return tests(
        CHOSEN,
        run(CHOSEN, jvm -> jvm.agent(Jars.dummy(), "print=false"), jvm -> jvm.adapter(PAIR)),
        ScenariosIT::stayedOnTcp);
  }

  @TestFactory
  Stream<DynamicTest> withTheLibraryAtBothEnds() throws Exception {
    return compare(CHOSEN, jvm -> jvm.preload(ENDLESS_SPIN), ScenariosIT::usedTheLibrarysRing);
  }

  @TestFactory
  Stream<DynamicTest> withTheLibraryAsServer() throws Exception {
    return tests(
        CHOSEN,
        run(CHOSEN, jvm -> jvm.preload(ENDLESS_SPIN), jvm -> jvm.adapter(ENDLESS_SPIN)),
        ScenariosIT::usedTheLibrarysRing);
  }

  @TestFactory
  Stream<DynamicTest> withTheLibraryAsClientAndFlappingGates() throws Exception {
    String options = SHORT_SPIN + ",ring=64";
    return tests(
        CHOSEN,
        run(CHOSEN, jvm -> jvm.adapter(options), jvm -> jvm.preload(options)),
        ScenariosIT::pairedWithTheLibrary);
  }

  /** A virtual thread waits through another that sleeps in epoll, so its gate stays shut. */
  private static void usedTheLibrarysRing(Scenario scenario, ScenarioRun run) {
    if (scenario.name().startsWith("virtual")) {
      paired(scenario, run);
    } else if (suitsTheLibrary(scenario)) {
      usedTheRing(scenario, run);
    }
  }

  private static void pairedWithTheLibrary(Scenario scenario, ScenarioRun run) {
    if (suitsTheLibrary(scenario)) {
      pairedAsleep(scenario, run);
    }
  }

  /** To the library an asynchronous channel is like any other, and an urgent byte a missed one. */
  private static boolean suitsTheLibrary(Scenario scenario) {
    return scenario.route() == Scenario.Route.RING
        && !scenario.name().startsWith("urgent data: before");
  }

  private static String selectorScenarios() {
    return "(?=.*selector)(?:" + CHOSEN + ")";
  }

  private static void usedTheRing(Scenario scenario, ScenarioRun run) {
    paired(scenario, run);
    if (scenario.route() == Scenario.Route.RING) {
      assertThat(run.clientConnections(scenario))
          .as("more bytes on the ring to the server than the warm-up accounts for")
          .isNotEmpty()
          .allMatch(report -> report.sentRing() > End.WARM_UP_ROUNDS);
    }
  }

  /** With a short spin, only a reader that never sleeps is sure to keep its ring open. */
  private static void pairedAsleep(Scenario scenario, ScenarioRun run) {
    if (scenario.name().equals("channel: busy-polling reads")) {
      usedTheRing(scenario, run);
    } else {
      paired(scenario, run);
    }
  }

  private static void paired(Scenario scenario, ScenarioRun run) {
    List<ConnectionReport> reports = run.connections(scenario);
    assertThat(reports).hasSize(run.ends(scenario));
    if (scenario.route() == Scenario.Route.RING) {
      assertThat(reports).allMatch(ConnectionReport::paired, "paired");
    } else {
      assertThat(reports).allMatch(report -> report.ringBytes() == 0, "on TCP");
      assertThat(reports).extracting(ConnectionReport::reason).contains("asynchronous");
    }
  }

  private static void stayedOnTcp(Scenario scenario, ScenarioRun run) {
    assertThat(run.connections(scenario))
        .hasSize(run.ends(scenario) / 2)
        .allMatch(report -> report.ringBytes() == 0 && !report.paired(), "on TCP");
  }

  private static Stream<DynamicTest> compare(
      String names, UnaryOperator<JvmCommand> setUp, BiConsumer<Scenario, ScenarioRun> checkRoute)
      throws Exception {
    return tests(names, run(names, setUp, setUp), checkRoute);
  }

  private static Stream<DynamicTest> tests(
      String names, ScenarioRun run, BiConsumer<Scenario, ScenarioRun> checkRoute) {
    Stream<DynamicTest> scenarios =
        Scenario.all().stream()
            .filter(scenario -> scenario.name().matches(names))
            .map(scenario -> dynamicTest(scenario.name(), () -> check(scenario, run, checkRoute)));
    return Stream.concat(
        scenarios,
        Stream.of(dynamicTest("no warning", () -> assertThat(run.complaints()).isEmpty())));
  }

  private static void check(
      Scenario scenario, ScenarioRun run, BiConsumer<Scenario, ScenarioRun> checkRoute) {
    assumeTrue(scenario.runsOn(Jdk.feature()), "virtual threads need JDK 21");
    try {
      List<String> expected = plain.transcript(scenario);
      assertThat(expected).isNotEmpty();
      assertThat(run.transcript(scenario)).containsExactlyElementsOf(expected);
      checkRoute.accept(scenario, run);
    } catch (AssertionError e) {
      // Maven's summary shows only a dynamic test's number.
      throw new AssertionError(scenario.name() + ": " + e.getMessage(), e);
    }
  }

  private static ScenarioRun run(
      String names, UnaryOperator<JvmCommand> serverSetUp, UnaryOperator<JvmCommand> clientSetUp)
      throws Exception {
    try (Sandbox sandbox = new Sandbox()) {
      Jvm server = serverSetUp.apply(command(sandbox, "server", names)).start();
      server.awaitLine("ready");
      Jvm client = clientSetUp.apply(command(sandbox, "client", names)).start();
      client.deadline(LIMIT);
      assertAll(client::awaitSuccess, server::awaitSuccess);
      assertThat(sandbox.shmFiles()).as("files left in shm-dir").isEmpty();
      return new ScenarioRun(List.of(server, client));
    }
  }

  private static JvmCommand command(Sandbox sandbox, String role, String names) {
    return sandbox
        .java(ScenarioMain.class, role, names)
        .flags("-D" + StackScenarios.KEY_STORE + "=" + keyStore);
  }
}
