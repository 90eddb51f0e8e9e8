package dev.shunt.it.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.shunt.it.harness.Jdk;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Not tagged heavy, so that it runs on every JDK. */
class VirtualThreadSoakIT extends Soak {
  private static final int THREADS = size(500, 10_000);
  private static final String OPTIONS = "pair=always,backoff=false,ring=4k";

  @Test
  void eachConnectionHasAVirtualThreadAtBothEnds() throws Exception {
    assumeTrue(Jdk.feature() >= 21, "virtual threads need JDK 21");
    Peer server = start(Style.VIRTUAL, OPTIONS);
    Peer client = start(Style.VIRTUAL, OPTIONS);
    // Until the server reads, none of the client's threads can finish.
    server.ask("hold");
    List<Integer> ports = client.dial(server, THREADS, 10_000);
    client.begin("talk", 2 * Peer.ROUNDS_TO_PAIR);
    await("every offer", () -> offers().size() == THREADS);
    server.ask("admit");
    assertThat(Peer.ports(client.reply())).as("broken connections").isEmpty();
    talkOnRings(sandbox.shmDir(), client, ports);
    client.hangUpOn(server);

    assertThat(usageAt(0, server).segments()).isZero();
    assertThat(usageAt(0, client).segments()).isZero();
    assertAllPaired(client.exit(), THREADS);
    assertAllPaired(server.exit(), THREADS);
    assertThat(sandbox.shmFiles()).isEmpty();
  }
}
