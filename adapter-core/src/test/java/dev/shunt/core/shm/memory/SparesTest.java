package dev.shunt.core.shm.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.TcpSocket;
import dev.shunt.core.fake.FakeMemory;
import dev.shunt.core.shm.Connection;
import dev.shunt.core.shm.Wire;
import dev.shunt.core.shm.pairing.TcpReason;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Memory that passes to the next connection, or goes back while its own is idle. */
class SparesTest {
  private static final int RING = 1024;
  private static final int LEASE = 96;

  @TempDir Path shmDir;
  private Wire wire;
  private int lastPort = 3000;

  @Test
  void keepAliveConnectionsShareOneSegmentAndUseTheRingAlmostAtOnce() throws IOException {
    start("");
    converse(connect(), 100, true);
    List<Long> mapped = List.copyOf(wire.memory.mappings());

    for (int connection = 0; connection < 20; connection++) {
      assertThat(converse(connect(), 100, true)).isGreaterThan(0.95);
    }
    assertThat(wire.memory.mappings()).hasSize(2).isEqualTo(mapped);
    wire.letTimePass();
    assertThat(wire.memory.mappings()).isEmpty();
  }

  @Test
  void aServerMayAcceptTheNextConnectionBeforeItHasClosedTheLast() throws IOException {
    start("");
    TcpSocket[] first = connect();
    converse(first, 100, false);
    wire.layer.close(first[0]);
    TcpSocket[] next = connect();
    converse(next, 3, false);
    assertThat(wire.reason(next[0])).isEqualTo(TcpReason.NOT_BUSY);

    wire.layer.close(first[1]);

    assertThat(converse(next, 10, true)).isGreaterThan(0.7);
  }

  @Test
  void aSpareShowsNothingOfItsLastConnection() throws IOException {
    start("");
    TcpSocket[] ends = connect();
    converse(ends, 100, false);
    wire.invite(ends[1]);
    assertThat(wire.write(ends[0], "unread secret")).isPositive();
    assertThat(rings()).contains("secret");

    wire.layer.close(ends[1]);
    wire.layer.close(ends[0]);

    assertThat(rings()).hasSize(2 * RING).matches("\0*");
    assertThat(converse(connect(), 10, true)).isPositive();
  }

  @Test
  void aProposalIsForOneClientOnly() throws IOException {
    start("");
    converse(connect(), 100, true);
    TcpSocket[] one = connect();
    TcpSocket[] other = connect();

    wire.advance(one[0], other[0], other[1], other[0], other[1]);

    assertThat(converse(other, 10, false)).isZero();
    assertThat(converse(one, 10, false)).isPositive();
  }

  @Test
  void anUnansweredProposalIsWithdrawnAndServesTheNextConnection() throws IOException {
    start("");
    converse(connect(), 100, true);
    TcpSocket[] unanswered = connect();
    for (int call = 0; call < 20; call++) {
      wire.write(unanswered[0], "x");
    }

    assertThat(wire.read(unanswered[1])).hasSize(20);
    assertThat(converse(connect(), 10, true)).isPositive();
  }

  @Test
  void connectionsTooShortToGainUseUpTheirSpare() throws IOException {
    start("");
    converse(connect(), 100, true);

    for (int connection = 0; connection < 4; connection++) {
      converse(connect(), 3, true);
    }

    assertThat(wire.memory.mappings()).isEmpty();
  }

  @Test
  void aDamagedSpareIsNotUsed() throws IOException {
    start("");
    converse(connect(), 100, true);
    wire.memory.putLong(wire.memory.mappings().get(0) + LEASE, 2);

    assertThat(converse(connect(), 10, true)).isZero();
    wire.tick();
    assertThat(wire.memory.mappings()).isEmpty();
  }

  @Test
  void idleConnectionsGiveTheirMemoryBackAndPairAgain() throws IOException {
    start("");
    List<TcpSocket[]> pool = busyPool(8);
    TcpSocket[] active = pool.get(0);
    wire.invite(pool.get(1)[1]);
    assertThat(wire.write(pool.get(1)[0], "unread")).isPositive();

    for (int tick = 0; tick < 610; tick++) {
      wire.tick();
      converse(active, 5, false);
    }

    assertThat(wire.memory.mappings()).as("both of the active one").hasSize(2);
    wire.write(pool.get(1)[0], " and more");
    assertThat(wire.read(pool.get(1)[1]) + wire.read(pool.get(1)[1])).startsWith("unread and more");
    wire.letTimePass();
    assertThat(wire.memory.mappings()).isEmpty();
    long before = pool.get(2)[0].sent.ringBytes();
    assertThat(converse(pool.get(2), 200, false)).isGreaterThan(0.5);
    assertThat(pool.get(2)[0].sent.ringBytes())
        .isGreaterThan(before)
        .isEqualTo(Connection.of(pool.get(2)[1]).door.ringBytes());
  }

  @Test
  void theKeeperEndsOnceEveryConnectionIsIdle() throws IOException {
    start("");
    busyPool(3);

    wire.letTimePass();

    assertThat(wire.memory.mappings()).isEmpty();
  }

  @Test
  void troubleWithOneConnectionStopsNeitherTheKeeperNorTheOthers() throws Exception {
    start("");
    busyPool(1);
    Keeper keeper = (Keeper) wire.host.background;
    keeper.add(
        new Keeper.Holder() {
          private int ticks;

          @Override
          public void tick(long idleTicks) {
            if (++ticks == 900) {
              keeper.remove(this);
            }
            throw new IllegalStateException("broken");
          }
        });

    wire.letTimePass();

    assertThat(wire.memory.mappings()).isEmpty();
    assertThat(wire.host.messages).singleElement().asString().contains("broken");
  }

  @Test
  void aConnectionWithoutRoomTriesAgain() throws IOException {
    start(",memory=16k");
    TcpSocket[] first = busyPool(1).get(0);
    TcpSocket[] second = connect();
    assertThat(converse(second, 200, false)).isZero();
    assertThat(wire.reason(second[0])).isEqualTo(TcpReason.NO_ROOM);

    wire.layer.close(first[0]);
    wire.layer.close(first[1]);
    wire.host.nanoTime += TimeUnit.SECONDS.toNanos(6);

    assertThat(converse(second, 600, false)).isPositive();
  }

  private void start(String options) {
    wire = new Wire(new FakeMemory(), 1024, "ring=" + RING + ",shm-dir=" + shmDir + options);
  }

  private TcpSocket[] connect() {
    return wire.connectFrom(++lastPort);
  }

  private List<TcpSocket[]> busyPool(int size) throws IOException {
    List<TcpSocket[]> pool = new ArrayList<>();
    while (pool.size() < size) {
      pool.add(connect());
      assertThat(converse(pool.get(pool.size() - 1), 100, false)).isPositive();
    }
    return pool;
  }

  /** Makes checked round trips between readers that are awake. Returns the share on the ring. */
  private double converse(TcpSocket[] ends, int requests, boolean closes) throws IOException {
    int onRing = 0;
    for (int turn = 0; turn < 2 * requests; turn++) {
      TcpSocket reader = ends[1 - turn % 2];
      Connection.of(reader).door.invite();
      String message = "secret " + turn;
      onRing += wire.write(ends[turn % 2], message) > 0 ? 1 : 0;
      assertThat(wire.read(reader)).isEqualTo(message);
    }
    if (closes) {
      wire.layer.close(ends[0]);
      wire.layer.close(ends[1]);
    }
    return onRing / (2.0 * requests);
  }

  private String rings() {
    long base = wire.memory.mappings().get(0);
    return new String(
        wire.memory.get(base + Segment.HEADER_SIZE, 2 * RING), StandardCharsets.ISO_8859_1);
  }

  @Test
  void connectionsThatPairAgainGiveTheirMemoryBackAgain() {
    start(",pair=always");
    List<TcpSocket[]> pool = IntStream.range(1000, 1008).mapToObj(wire::connectFrom).toList();
    for (int round = 0; round < 2; round++) {
      wire.host.background = null;
      pool.forEach(ends -> wire.advance(ends[0], ends[1], ends[0], ends[1]));
      int mapped = wire.memory.mappings().size();

      wire.letTimePass();

      assertThat(wire.memory.mappings()).as("round %s", round).hasSize(mapped - 2 * pool.size());
    }
  }
}
