package dev.shunt.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Many connections, and many bytes. */
@Tag("heavy")
class VolumeSoakIT extends Soak {
  private static final int OPEN_AT_ONCE = size(1_000, 10_000);
  private static final int ONE_AFTER_ANOTHER = size(2_000, 100_000);
  private static final int LANES = 8;
  private static final int MEBIBYTES = size(512, 10 << 10);

  /** Tables keep the size of their peak. The agent's state for a connection is far larger. */
  private static final int HEAP_BYTES_PER_PEAK_CONNECTION = 200;

  /** For classes and caches that load late. */
  private static final int HEAP_SLACK = 512 << 10;

  /** Otherwise a full collection leaves up to 5% of the heap's dead objects in place. */
  private static final String EXACT_HEAP = "-XX:MarkSweepAlwaysCompactCount=1";

  private interface Work {
    void run() throws Exception;
  }

  private Peer server;
  private Peer client;

  @Test
  void openConnectionsAllPairIfTheyFit() throws Exception {
    startBoth(Style.SELECTOR, EAGER + ",ring=4k");
    assertLeavesNothing(OPEN_AT_ONCE, () -> openAtOnce(OPEN_AT_ONCE));

    assertAllPaired(client.exit(), 1 + OPEN_AT_ONCE);
    assertAllPaired(server.exit(), 1 + OPEN_AT_ONCE);
  }

  @Test
  void openConnectionsBeyondMemoryStayOnTcp() throws Exception {
    int memory = 16 << 20;

    startBoth(Style.SELECTOR, EAGER + ",ring=256k,memory=" + memory);
    assertLeavesNothing(
        OPEN_AT_ONCE,
        () -> {
          client.dial(server, OPEN_AT_ONCE, SMALL);
          client.talk(2 * Peer.ROUNDS_TO_PAIR);
          assertThat(Usage.residentBytes(client, sandbox)).isBetween(1L, (long) memory);
          client.hangUpOn(server);
        });
    client.dial(server, 1, SMALL);
    client.talk(ROUNDS);
    client.hangUpOn(server);

    for (Peer peer : List.of(client, server)) {
      List<ConnectionReport> reports = peer.exit();
      var byPairing =
          reports.subList(1, 1 + OPEN_AT_ONCE).stream()
              .collect(Collectors.partitioningBy(ConnectionReport::paired));
      assertThat(byPairing.get(true)).as("paired").isNotEmpty();
      assertThat(byPairing.get(false)).extracting(ConnectionReport::reason).contains("no-room");
      // Idle connections give their memory back, so others may be in the middle of a second try.
      assertOnTcp(byPairing.get(false), "no-room", "no-answer", "closed");
      assertEachOnRing(reports.subList(1 + OPEN_AT_ONCE, reports.size()));
    }
  }

  @Test
  void connectionsThatReuseTheirPortsAllPair() throws Exception {
    startBoth(Style.BLOCKING, "pair=always,backoff=false,ring=4k");
    assertLeavesNothing(
        LANES,
        () -> {
          for (int lane = 0; lane < LANES; lane++) {
            client.startLane(server, ONE_AFTER_ANOTHER / LANES, Peer.ROUNDS_TO_PAIR, SMALL);
          }
          client.awaitUnbrokenLanes();
          server.ask("await-open", 0);
        });

    List<ConnectionReport> reports = client.exit();
    assertAllPaired(reports, 1 + ONE_AFTER_ANOTHER);
    assertSomeOnRing(reports.subList(1, reports.size()));
    assertThat(reports.stream().map(ConnectionReport::localPort).distinct())
        .hasSizeLessThanOrEqualTo(1 + LANES);
    assertAllPaired(server.exit(), 1 + ONE_AFTER_ANOTHER);
  }

  @Test
  void oneConnectionCarriesGibibytes() throws Exception {
    startBoth(Style.BLOCKING, EAGER);
    client.dial(server, 1, 16 << 20);
    client.ask("carry-mib", MEBIBYTES);
    client.hangUpOn(server);

    ConnectionReport near = client.exit().get(0);
    ConnectionReport far = server.exit().get(0);
    assertEachOnRing(List.of(near, far));
    assertThat(List.of(far.receivedRing(), far.receivedTcp(), far.sentRing(), far.sentTcp()))
        .containsExactly(near.sentRing(), near.sentTcp(), near.receivedRing(), near.receivedTcp());
    assertThat(near.sent() + near.received()).isGreaterThanOrEqualTo((long) MEBIBYTES << 20);
    System.out.println(near);
  }

  private void startBoth(Style clientStyle, String options) throws Exception {
    server = start(command(Style.SELECTOR, options).flags(EXACT_HEAP));
    client = start(command(clientStyle, options).flags(EXACT_HEAP));
  }

  private void openAtOnce(int count) throws Exception {
    List<Integer> ports = client.dial(server, count, SMALL);
    client.talk(2 * Peer.ROUNDS_TO_PAIR);
    talkOnRings(sandbox.shmDir(), client, ports);
    server.ask("await-open", count);
    client.hangUpOn(server);
  }

  /** Compares with the state after one connection, which loads what the agent loads once. */
  private void assertLeavesNothing(int peakConnections, Work work) throws Exception {
    openAtOnce(1);
    List<Usage> usage = usage();
    long serverHeap = server.number("heap");
    long clientHeap = client.number("heap");
    var files = sandbox.shmFiles();

    work.run();

    assertThat(usage()).isEqualTo(usage);
    assertThat(sandbox.shmFiles()).containsExactlyInAnyOrderElementsOf(files);
    long allowed = HEAP_SLACK + (long) HEAP_BYTES_PER_PEAK_CONNECTION * peakConnections;
    assertThat(server.number("heap") - serverHeap).as("server's heap growth").isLessThan(allowed);
    assertThat(client.number("heap") - clientHeap).as("client's heap growth").isLessThan(allowed);
  }

  private List<Usage> usage() throws Exception {
    return List.of(usageAt(0, server), usageAt(0, client));
  }
}
