package dev.shunt.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A process that has no descriptor for the agent talks over TCP, and pairs once it has. */
@Tag("heavy")
class DescriptorSoakIT extends Soak {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void exhaustedBeforeTheFirstConnection(int spare) throws Exception {
    Peer server = start(Style.SELECTOR, EAGER);
    Peer client = startLimited(Style.BLOCKING);
    client.ask("hoard", 1 + spare);
    client.dial(server, 1, SMALL);
    client.talk(ROUNDS);

    List<ConnectionReport> reports = recover(client, client, server);
    if (spare == 0) {
      assertOnTcp(reports.subList(0, 1), "no-shm-dir");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void exhaustedBetweenAnOfferAndItsAnswer(int spare) throws Exception {
    Peer server = startLimited(Style.SELECTOR);
    Peer client = start(Style.BLOCKING, EAGER);
    List<Integer> earlier = client.dial(server, 1, LARGE);
    client.talk(Peer.ROUNDS_TO_PAIR);
    server.ask("hold");
    List<Integer> starved = client.dial(server, 1, SMALL);
    client.begin("talk", ROUNDS);
    await("an offer", () -> !offers().isEmpty());
    server.ask("await-open", 2);
    server.ask("hoard", spare);
    server.ask("admit");
    assertThat(Peer.ports(client.reply())).isEmpty();

    List<ConnectionReport> reports = recover(server, client, server);
    assertEachOnRing(from(earlier, reports));
    if (spare == 0) {
      assertOnTcp(from(starved, reports), "no-answer");
    }
  }

  /** Returns the client's reports. */
  private List<ConnectionReport> recover(Peer hoarder, Peer client, Peer server) throws Exception {
    hoarder.ask("release");
    List<Integer> later = client.dial(server, 1, SMALL);
    client.talk(ROUNDS);
    List<ConnectionReport> reports = exitOnceListed(sandbox.shmDir(), client, server);
    assertEachOnRing(from(later, reports));
    assertThat(hoarder.jvm.warnings())
        .hasSizeLessThanOrEqualTo(1)
        .allMatch(warning -> warning.contains("Too many open files"));
    assertThat(sandbox.shmFiles()).isEmpty();
    return reports;
  }

  private Peer startLimited(Style style) throws Exception {
    return start(
        command(style, EAGER)
            // Otherwise the JVM itself borrows descriptors, to read its cgroup's limits.
            .flags("-XX:-UseContainerSupport", "-XX:-UseDynamicNumberOfCompilerThreads")
            .env("LC_ALL", "C")
            .under(List.of("prlimit", "--nofile=128")));
  }
}
