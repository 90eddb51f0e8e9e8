package dev.shunt.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A large pool in a small {@code shm-dir}, whose connections are each busy for a moment. */
@Tag("heavy")
class PoolSoakIT extends Soak {
  private static final long TMPFS_BYTES = 64 << 20;
  private static final int POOL = 500;

  /** Both processes may see room for one more segment, and status files need pages too. */
  private static final long IN_FLIGHT_BYTES = 2 << 20;

  /** Seven idle connections, and the status files. */
  private static final long KEPT_BYTES = 5 << 20;

  @ParameterizedTest
  @EnumSource(names = {"BLOCKING", "SELECTOR"})
  void idleMemoryGoesBackAndServesWhoeverIsBusyNext(Style style) throws Exception {
    try (Tmpfs tmpfs = new Tmpfs(sandbox.shmDir(), Long.toString(TMPFS_BYTES))) {
      String options = "pair=always,backoff=false,spin=1ms,contact=1s";
      Peer server = start(command(style, options).under(tmpfs.enter()));
      Peer client = start(command(style, options).under(tmpfs.enter()));
      List<Integer> pool = client.dial(server, POOL, SMALL);
      client.talk(Peer.ROUNDS_TO_PAIR);
      assertThat(tmpfs.freeBytes()).as("room left for others").isGreaterThan(TMPFS_BYTES * 2 / 5);

      await("the memory to go back", () -> TMPFS_BYTES - tmpfs.freeBytes() < KEPT_BYTES);
      client.startLane(server, 1, ROUNDS, LARGE);
      client.awaitUnbrokenLanes();
      talkOnRings(tmpfs.root, client, pool);
      client.hangUpOn(server);

      assertThat(usageAt(0, client).segments()).isZero();
      List<ConnectionReport> reports = client.exit();
      assertEachOnRing(reports.subList(0, 1));
      assertSomeOnRing(reports.subList(1, 1 + POOL));
      server.exit();
    }
  }

  /** A process cannot count on its own books: an offer that it has made may have got its rings. */
  @Test
  void halfStaysFreeWhoeverHoldsTheRest() throws Exception {
    try (Tmpfs tmpfs = new Tmpfs(sandbox.shmDir(), Long.toString(TMPFS_BYTES))) {
      Files.write(tmpfs.root.resolve("other"), new byte[(int) (TMPFS_BYTES / 3)]);
      String options = "pair=always,backoff=false,spin=1ms,contact=60s";
      Peer server = start(command(Style.SELECTOR, options).under(tmpfs.enter()));
      Peer client = start(command(Style.SELECTOR, options).under(tmpfs.enter()));

      List<Integer> pool = client.dial(server, POOL / 5, SMALL);
      for (int round = 0; round < Peer.ROUNDS_TO_PAIR; round++) {
        client.talk(1);
        assertThat(tmpfs.freeBytes()).isGreaterThan(TMPFS_BYTES / 2 - IN_FLIGHT_BYTES);
      }
      talkOnRings(tmpfs.root, client, pool);

      client.hangUpOn(server);
      assertSomeOnRing(client.exit());
      server.exit();
    }
  }
}
