package dev.shunt.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.JvmCommand;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * One survivor outlives many victims. Each calls the other, on one lasting connection and on a
 * series of brief ones, so a signal finds some streaming and some pairing.
 */
@Tag("heavy")
class SignalSoakIT extends Soak {
  private static final int VICTIMS = size(5, 125);
  private static final int STOPS_EACH = 3;
  private static final int LANES = 2;
  private static final int ENDLESS = Integer.MAX_VALUE;
  private static final int KILLED = 128 + 9;
  private static final Duration MOMENT = Duration.ofMillis(150);

  private Peer survivor;
  private Peer bystander;

  @ParameterizedTest
  @CsvSource({
    "BLOCKING, adapter, adapter",
    "SELECTOR, adapter, adapter",
    "BLOCKING, adapter, library",
    "SELECTOR, library, adapter",
    "BLOCKING, library, library"
  })
  void theSurvivorReadsAPrefixAndThenTheEnd(Style style, String survivorHas, String victimsHave)
      throws Exception {
    survivor = start(command(survivorHas, style, EAGER));
    bystander = start(Style.SELECTOR, EAGER);
    survivor.dial(bystander, 1, SMALL);
    survivor.talk(ROUNDS);
    survivor.port();
    Usage before = Usage.of(survivor, sandbox);

    for (int victim = 0; victim < VICTIMS; victim++) {
      outlive(victimsHave, victim % 2 == 0);
      assertThat(usageAt(1, survivor)).isEqualTo(before);
      assertThat(files(sandbox.shmDir(), "agent-"))
          .as("status files: of the living, and of the last victim")
          .hasSizeLessThanOrEqualTo(3);
    }

    Peer sweeper = start(style, EAGER);
    sweeper.port();
    sweeper.exit();
    assertThat(sandbox.shmFiles()).as("files of the living").hasSize(2);
    List<ConnectionReport> reports = survivor.exit();
    int own = survivor.port();
    int bystanders = bystander.port();
    assertSomeOnRing(reports.stream().filter(report -> report.localPort() == own).toList());
    assertSomeOnRing(
        reports.stream()
            .filter(report -> report.localPort() != own && report.peerPort() != bystanders)
            .toList());
    assertThat(survivor.foundDamage()).isFalse();
    System.out.printf(
        "%d kills and %d stops; %d connections, of which %d streamed on a ring and %d ended while pairing%n",
        VICTIMS,
        VICTIMS * STOPS_EACH,
        reports.size(),
        reports.stream().filter(report -> report.ringBytes() > ROUNDS * SMALL).count(),
        reports.stream().filter(report -> report.reason().matches("closed|no-answer")).count());
  }

  private JvmCommand command(String with, Style style, String options) {
    return with.equals("adapter")
        ? command(style, options)
        : sandbox.java(PeerMain.class, style, random.nextLong()).preload("log=info," + options);
  }

  /** A cold victim is mostly hit while it pairs, and a warm one while it uses its rings. */
  private void outlive(String victimHas, boolean warm) throws Exception {
    Style style = random.nextBoolean() ? Style.BLOCKING : Style.SELECTOR;
    Peer victim =
        start(command(victimHas, style, EAGER + ",log=warn").flags("-XX:TieredStopAtLevel=1"));
    if (warm) {
      for (Peer caller : List.of(survivor, victim)) {
        caller.startLane(caller == victim ? survivor : victim, 1, ROUNDS, SMALL);
        caller.awaitUnbrokenLanes();
      }
    }
    callWithoutEnd(survivor, victim);
    callWithoutEnd(victim, survivor);

    boolean diesStopped = random.nextBoolean();
    for (int stop = 1; stop <= STOPS_EACH; stop++) {
      pauseUpTo(MOMENT);
      victim.jvm.signal("STOP");
      // Whatever the victim was doing, it holds nothing that others need.
      survivor.talk(2);
      pauseUpTo(MOMENT);
      if (stop < STOPS_EACH || !diesStopped) {
        victim.jvm.signal("CONT");
        assertThat(victim.number("broken-lanes")).as("%s", victim.jvm).isZero();
      }
      assertThat(survivor.number("broken-lanes")).as("%s", survivor.jvm.stdout()).isZero();
    }
    pauseUpTo(MOMENT);
    victim.jvm.kill();

    assertThat(victim.jvm.awaitExit()).as("%s", victim.jvm).isEqualTo(KILLED);
    assertThat(victim.jvm.stderr()).isEmpty();
    assertThat(victim.foundDamage()).isFalse();
    assertThat(survivor.number("await-lanes")).as("lanes that reached the end").isEqualTo(LANES);
    drainAcceptQueue();
  }

  /** Connections are accepted in order, so none of the victim's is left behind this one. */
  private void drainAcceptQueue() throws InterruptedException {
    bystander.startLane(survivor, 1, 1, 1);
    bystander.awaitUnbrokenLanes();
    survivor.ask("await-open", 0);
  }

  private static void callWithoutEnd(Peer caller, Peer callee) throws InterruptedException {
    caller.startLane(callee, 1, ENDLESS, LARGE);
    caller.startLane(callee, ENDLESS, 2, SMALL);
  }
}
