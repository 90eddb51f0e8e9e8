package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.program.Talk;
import dev.shunt.it.program.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent's options, as users give them. */
class OptionsIT extends Forking {
  @Test
  void anArgumentBeatsAPropertyWhichBeatsAVariable() throws Exception {
    assertThat(name(namedTwice().adapter(REPORTING + ",name=argument"))).isEqualTo("argument");
    assertThat(name(namedTwice().adapter(REPORTING))).isEqualTo("property");
    assertThat(name(talk().env("SHUNT_NAME", "variable").adapter(REPORTING))).isEqualTo("variable");
  }

  @Test
  void theNameDefaultsToTheMainClass() throws Exception {
    assertThat(name(talk().adapter(REPORTING))).endsWith("Talk");
  }

  @ParameterizedTest
  @CsvSource({
    "rng=64k, rng, ring",
    "skip-port=80, skip-port, skip-ports",
    "pair=alwys, alwys, always",
    "log=inf, inf, info",
    "enabled=ture, ture, true",
    "spin=100, spin, 100",
    "ring=big, ring, big",
    "ring=100, ring, 100",
    "ring=32, ring, 32",
    "memory=-1, memory, -1",
    "ports=70000, ports, 70000",
    "ports=9-1, ports, 9-1",
    "nio, nio, nio"
  })
  void aBadOptionStopsTheJvm(String option, String named, String alsoNamed) throws Exception {
    assertRefused(talk().adapter(option), named, alsoNamed);
  }

  @Test
  void aBadPropertyOrVariableStopsTheJvm() throws Exception {
    assertRefused(talk().adapter("").flags("-Dshunt.rng=64k"), "rng", "ring");
    assertRefused(talk().adapter("").env("SHUNT_PAIR", "alwys"), "alwys", "always");
  }

  @ParameterizedTest
  @ValueSource(strings = {"enabled=false", "processes=other*", "name=db,processes=*Talk"})
  void doesNothingWhenSwitchedOff(String option) throws Exception {
    assertThat(talk().adapter(REPORTING + "," + option).run().stderr()).isEmpty();
    assertThat(sandbox.shmDir()).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "enabled=true,processes=*Talk",
        "name=db-1,processes=db-*",
        "ports=1+1024-65535",
        "skip-ports=1-1023",
        "ring=64K",
        "ring=64KiB,memory=1048576"
      })
  void usesTheRing(String option) throws Exception {
    assertOnRing(talk().adapter(REPORTING + "," + option).run());
  }

  @ParameterizedTest
  @ValueSource(strings = {"ports=1-1023", "skip-ports=1024-65535"})
  void leavesOtherPortsAlone(String option) throws Exception {
    assertNoRing(talk().adapter(REPORTING + "," + option).run());
  }

  @Test
  void aClientChoosesByItsServersPort() throws Exception {
    assertOnRing(clientWithServersPortIn("ports"));
    assertNoRing(clientWithServersPortIn("skip-ports"));
  }

  @Test
  void logFileTakesTheMessagesAndTheProcessId() throws Exception {
    Jvm jvm = talk().adapter(REPORTING).env("SHUNT_LOG_FILE", "agent-%p.log").run();
    Path log = sandbox.workDir().resolve("agent-" + jvm.pid() + ".log");

    assertThat(jvm.stderr()).isEmpty();
    assertThat(ConnectionReport.parse(Files.readAllLines(log))).hasSize(2);
  }

  @Test
  void logErrorSilencesWarnings() throws Exception {
    String missing = EAGER + ",shm-dir=" + sandbox.shmDir().resolve("missing");
    assertThat(talk().adapter(missing).run().warnings()).hasSize(1);
    assertThat(talk().adapter(missing + ",log=error").run().stderr()).isEmpty();
  }

  @Test
  void theReportsAccountForEveryByte() throws Exception {
    List<Jvm> ends = talk(jvm -> jvm.adapter(REPORTING), jvm -> jvm.adapter(REPORTING));
    ends.forEach(Forking::assertOnRing);
    ConnectionReport server = ends.get(0).connections().get(0);
    ConnectionReport client = ends.get(1).connections().get(0);

    assertThat(List.of(server.sent(), client.sent()))
        .containsOnly((long) Wire.WARM_UP_ROUNDS * Wire.MESSAGE);
    assertThat(List.of(server.sentRing(), server.sentTcp()))
        .containsExactly(client.receivedRing(), client.receivedTcp());
    assertThat(List.of(client.sentRing(), client.sentTcp()))
        .containsExactly(server.receivedRing(), server.receivedTcp());
    assertThat(server.localPort()).isEqualTo(client.peerPort());
  }

  @Test
  void pairNeverStaysOnTcp() throws Exception {
    assertOnTcp(talk().adapter("log=info,pair=never").run(), "pair-never");
  }

  @Test
  void byDefaultAQuietConnectionDoesNotPair() throws Exception {
    assertOnTcp(talk().adapter("log=info").run(), "not-busy");
  }

  @Test
  void byDefaultABusyConnectionPairs() throws Exception {
    assertOnRing(
        sandbox
            .java(Talk.class, 500, 1)
            .adapter("log=info,backoff=false,spin=60s,contact=60s")
            .run());
  }

  @Test
  void endsWithDifferentRingSizesPair() throws Exception {
    talk(jvm -> jvm.adapter(REPORTING + ",ring=4k"), jvm -> jvm.adapter(REPORTING + ",ring=1m"))
        .forEach(Forking::assertOnRing);
  }

  @Test
  void connectionsBeyondMemoryStayOnTcp() throws Exception {
    Jvm jvm =
        sandbox.java(Talk.class, Wire.WARM_UP_ROUNDS, 6).adapter(REPORTING + ",memory=2m").run();

    assertThat(jvm.connections())
        .as("%s", jvm)
        .anyMatch(report -> report.ringBytes() > 0)
        .anyMatch(report -> report.reason().equals("no-room"));
    assertThat(jvm.warnings()).hasSizeLessThanOrEqualTo(1);
  }

  private JvmCommand namedTwice() {
    return talk().env("SHUNT_NAME", "variable").flags("-Dshunt.name=property");
  }

  private static String name(JvmCommand command) throws Exception {
    return command.run().connections().get(0).process();
  }

  private Jvm clientWithServersPortIn(String key) throws Exception {
    String port = oneEnd("0").adapter(REPORTING).start().awaitLine("port ");
    return oneEnd(port).adapter(REPORTING + "," + key + "=" + port).run();
  }

  private static void assertRefused(JvmCommand command, String... named) throws Exception {
    Jvm jvm = command.start();
    assertThat(jvm.awaitExit()).as("%s", jvm).isEqualTo(2);
    assertThat(jvm.stdout()).isEmpty();
    assertThat(jvm.stderr()).hasSize(1);
    assertThat(jvm.stderr().get(0)).startsWith("shunt: ").contains(named);
  }
}
