package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.program.Departure;
import dev.shunt.it.program.Mortal;
import dev.shunt.it.program.Mortal.Role;
import dev.shunt.it.program.Successor;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A peer that halts or is killed says nothing through shared memory; the kernel must be heard. */
class PeerDeathIT extends Forking {
  private static final int STATUS_PAGE = 4096;

  @Test
  void aWriterThatHaltsLosesNothing() throws Exception {
    Jvm reader = start("0", Role.READ_LAST_WORDS);
    Jvm writer = start(reader.awaitLine("port "), Role.WRITE_AND_HALT);
    writer.send("");
    writer.awaitSuccess();
    reader.send("");

    assertThat(reader.awaitLine("outcome ")).startsWith(Mortal.LAST_WORDS + " bytes");
    assertThat(reader.awaitSuccess().connections().get(0).receivedRing())
        .isGreaterThanOrEqualTo(Mortal.LAST_WORDS);
    assertNoMemoryLeft();
  }

  @ParameterizedTest
  @EnumSource(names = {"READ", "TIMED_READ", "POLL", "SELECT", "SELECT_NOW"})
  void aReaderReachesTheEndOfAKilledPeer(Role role) throws Exception {
    assertThat(outlive(role)).isEqualTo("-1");
  }

  /** The slow writer would need twenty minutes to fill its ring. */
  @ParameterizedTest
  @EnumSource(names = {"WRITE_SLOWLY", "WRITE_FAST"})
  void aWriterLearnsThatItsReaderWasKilled(Role role) throws Exception {
    assertThat(outlive(role)).isEqualTo("IOException");
  }

  @Test
  void anExitWithRingBytesUnreadResetsThePeer() throws Exception {
    Jvm reader = sandbox.java(Departure.class, 0).adapter(REPORTING).start();
    Jvm writer = sandbox.java(Departure.class, reader.awaitLine("port ")).adapter(REPORTING).run();

    assertThat(writer.stdout()).containsExactly("java.net.SocketException: Connection reset");
    assertThat(writer.connections().get(0).sentRing())
        .isGreaterThan(reader.awaitSuccess().connections().get(0).receivedRing());
  }

  @Test
  void aKilledProcessLeavesNoOfferOnceAnotherAgentHasRun() throws Exception {
    Jvm victim = start("0", Role.WAIT_FOR_DEATH);
    Jvm agentless = sandbox.java(Mortal.class, victim.awaitLine("port "), Role.READ).start();
    agentless.awaitLine("warm");
    victim.awaitLine("warm");
    victim.kill();
    assertThat(sandbox.shmFiles()).isNotEmpty();

    assertOnRing(talk().adapter(REPORTING).run());
    assertThat(sandbox.shmFiles()).isEmpty();
  }

  @Test
  void aResetConnectionDoesNotPairWithItsSuccessor() throws Exception {
    Jvm jvm = sandbox.java(Successor.class).adapter(REPORTING).run();

    assertThat(jvm.stdout()).containsExactly("talked");
    assertThat(jvm.connections()).hasSize(4);
    assertThat(jvm.connections().stream().mapToLong(ConnectionReport::sentRing).sum())
        .isEqualTo(jvm.connections().stream().mapToLong(ConnectionReport::receivedRing).sum());
    assertThat(sandbox.shmFiles()).isEmpty();
  }

  private String outlive(Role role) throws Exception {
    Jvm victim = start("0", Role.WAIT_FOR_DEATH);
    Jvm survivor = start(victim.awaitLine("port "), role);
    victim.awaitLine("warm");
    survivor.awaitLine("warm");
    victim.kill();

    String outcome = survivor.deadline(Duration.ofSeconds(30)).awaitLine("outcome ");
    assertOnRing(survivor.awaitSuccess());
    assertNoMemoryLeft();
    return outcome;
  }

  /** The dead process's status file stays until the next agent sweeps it. */
  private void assertNoMemoryLeft() throws IOException {
    assertThat(sandbox.shmFiles())
        .hasSizeLessThanOrEqualTo(1)
        .allSatisfy(file -> assertThat(file).hasSize(STATUS_PAGE));
  }

  private Jvm start(String port, Role role) throws IOException {
    String options =
        role == Role.WRITE_SLOWLY ? REPORTING.replace("contact=60s", "contact=2s") : REPORTING;
    return sandbox.java(Mortal.class, port, role).adapter(options).start();
  }
}
