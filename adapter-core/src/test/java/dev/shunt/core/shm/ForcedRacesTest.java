package dev.shunt.core.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shunt.core.Lane;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.fake.FakeHost;
import dev.shunt.core.fake.FakeMemory;
import dev.shunt.core.shm.memory.Keeper;
import dev.shunt.core.shm.pairing.Presence;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The agent's share of the failures known from MPI, each with its interleaving forced. */
@Timeout(60)
class ForcedRacesTest {
  private interface Step {
    void run() throws IOException;
  }

  /** Runs a step inside the next mapping or copy, as another thread or process could. */
  private static final class HookedMemory extends FakeMemory {
    Step inMap = () -> {};
    Runnable inCopy = () -> {};

    @Override
    public Region map(FileChannel file, long position, long size) throws IOException {
      Step once = inMap;
      inMap = () -> {};
      once.run();
      return super.map(file, position, size);
    }

    @Override
    public void copy(long from, long to, long length) {
      Runnable once = inCopy;
      inCopy = () -> {};
      once.run();
      super.copy(from, to, length);
    }
  }

  @TempDir Path shmDir;
  private final HookedMemory memory = new HookedMemory();
  private Wire wire;

  @BeforeEach
  void start() {
    wire = new Wire(shmDir, "", memory, 1024);
  }

  @Test
  void whenBothAgentsFindNoOfferTheLoserJoinsTheWinner() throws IOException {
    FakeHost other =
        new FakeHost("pair=always,ring=64,contact=60s,shm-dir=" + shmDir, memory, wire.kernel);
    TcpSocket loser = wire.host.socket(1000, 2000);
    TcpSocket winner = other.socket(2000, 1000);
    winner.markAccepted();
    wire.kernel.join(loser, winner);
    wire.layer.opened(loser);
    new SharedMemoryLayer(other).opened(winner);
    Connection.of(loser).pairing.dialling();
    loser.setBlocking(false);
    winner.setBlocking(false);
    // The loser has found no offer, and is mapping its draft.
    memory.inMap =
        () -> {
          makeAgentsLookForeign();
          assertThat(files("offer-")).isEmpty();
          wire.advance(winner);
          assertThat(files("offer-")).hasSize(1);
          makeAgentsLookForeign();
        };

    wire.advance(loser, winner, loser);

    assertThat(files("offer-")).isEmpty();
    assertThat(files("draft-")).isEmpty();
    assertThat(memory.mappings()).hasSize(2);
    wire.prove(loser, winner);
    for (List<TcpSocket> ends : List.of(List.of(loser, winner), List.of(winner, loser))) {
      assertThat(wire.reason(ends.get(0))).isNull();
      wire.invite(ends.get(1));
      assertThat(wire.write(ends.get(0), "once")).isEqualTo(4);
      assertThat(wire.read(ends.get(1))).isEqualTo("once");
    }
  }

  /** The faulty variant: a reader that goes to the descriptor and leaves its gate open. */
  @Test
  void bytesOnTheRingNeverShowOnTheDescriptor() throws IOException {
    TcpSocket[] ends = wire.connectAndPair();
    wire.invite(ends[1]);

    assertThat(wire.write(ends[0], "wake")).isEqualTo(4);

    assertThat(wire.kernel.isReadable(ends[1])).isFalse();
  }

  @Test
  void aSleeperShutsItsGateSoTheSameBytesWakeIt() throws Exception {
    TcpSocket[] ends = wire.connectAndPair();
    wire.invite(ends[1]);
    FutureTask<String> heard =
        new FutureTask<>(
            () -> {
              wire.layer.await(ends[1], SocketCalls.POLL_IN, 0, null);
              return wire.read(ends[1]);
            });
    Thread sleeper = new Thread(heard);
    sleeper.setDaemon(true);
    sleeper.start();
    while (sleeper.isAlive() && !sleeper.getState().name().endsWith("WAITING")) {
      Thread.onSpinWait();
    }

    assertThat(wire.write(ends[0], "wake")).as("bytes on the ring").isZero();

    assertThat(heard.get()).isEqualTo("wake");
  }

  /** The faulty variant: unmapping at once, and not when the last call has left. */
  @Test
  void unmappingDuringACopyTouchesFreedMemory() throws IOException {
    TcpSocket[] ends = wire.connectAndPair();
    wire.invite(ends[1]);
    memory.inCopy =
        () -> {
          Connection.of(ends[0]).release();
          wire.letTimePass();
        };

    assertThatThrownBy(() -> wire.write(ends[0], "late")).hasMessage("access to unmapped memory");
  }

  @Test
  void theKeeperWaitsForAnOrdinaryWriteToLeave() throws IOException {
    TcpSocket[] ends = pairOnOpenGate();
    memory.inCopy = () -> giveBackWhileTimePasses(ends[0]);

    assertThat(wire.write(ends[0], "late")).as("bytes on the retired ring").isZero();

    assertThat(wire.read(ends[1])).isEqualTo("late");
    wire.letTimePass();
    assertThat(memory.mappings()).isEmpty();
  }

  /** Its bytes would hold the ring in place, had the writer not taken them back. */
  @Test
  void theKeeperWaitsForAnOrdinaryReadToLeave() throws IOException {
    TcpSocket[] ends = pairOnOpenGate();
    assertThat(wire.write(ends[0], "once")).isEqualTo(4);
    memory.inCopy =
        () -> {
          Connection.of(ends[0]).outbound.resend();
          giveBackWhileTimePasses(ends[1]);
        };

    assertThat(wire.read(ends[1])).isEqualTo("once");

    wire.letTimePass();
    assertThat(memory.mappings()).isEmpty();
  }

  /** Its flag has no fence, so finding it down proves nothing at first. */
  @Test
  void theKeeperTrustsNoFlagAtOnce() throws IOException {
    TcpSocket[] ends = pairOnOpenGate();

    Connection.of(ends[0]).pairing.tick(0);
    Connection.of(ends[0]).pairing.tick(0);
    assertThat(memory.mappings()).hasSize(2);

    wire.host.nanoTime += Keeper.TICK_NANOS;
    Connection.of(ends[0]).pairing.tick(0);
    assertThat(memory.mappings()).hasSize(1);
  }

  @Test
  void aResendDuringAnOrdinaryWriteKeepsTheOrder() throws IOException {
    TcpSocket[] ends = pairOnOpenGate();
    assertThat(wire.write(ends[0], "early ")).isEqualTo(6);
    memory.inCopy = () -> Connection.of(ends[0]).outbound.resend();

    assertThat(wire.write(ends[0], "late")).isZero();

    assertThat(wire.kernel.available(ends[1])).isEqualTo(10);
    assertThat(wire.read(ends[1])).isEqualTo("early late");
    assertThat(ends[0].sent.ringBytes()).isEqualTo(ends[1].received.ringBytes());
  }

  @Test
  void aResendDuringAnOrdinaryReadDeliversEachByteOnce() throws IOException {
    TcpSocket[] ends = pairOnOpenGate();
    assertThat(wire.write(ends[0], "once")).isEqualTo(4);
    memory.inCopy = () -> Connection.of(ends[0]).outbound.resend();

    assertThat(wire.read(ends[1])).isEqualTo("once");
    assertThat(wire.read(ends[1])).isEqualTo("-2");
    assertThat(ends[1].received.ringBytes()).isEqualTo("open".length());
  }

  @Test
  void aWriterClosedDuringItsCopyDeliversEachByteOnce() throws IOException {
    TcpSocket[] ends = wire.connectAndPair();
    wire.invite(ends[1]);
    assertThat(wire.write(ends[0], "ring ")).isEqualTo(5);
    memory.inCopy = () -> wire.layer.closing(ends[0]);

    assertThat(wire.write(ends[0], "late")).as("bytes on the retired ring").isZero();
    wire.layer.close(ends[0]);

    assertThat(wire.read(ends[1])).isEqualTo("ring late");
    assertThat(wire.read(ends[1])).isEqualTo("-1");
  }

  @Test
  void aReaderClosedDuringItsCopyFinishesIt() throws IOException {
    TcpSocket[] ends = wire.connectAndPair();
    wire.invite(ends[1]);
    assertThat(wire.write(ends[0], "ring")).isEqualTo(4);
    memory.inCopy = () -> wire.layer.closing(ends[1]);

    assertThat(wire.read(ends[1])).isEqualTo("ring");
    wire.layer.close(ends[1]);

    assertThatIOException().isThrownBy(() -> wire.write(ends[0], "more"));
    wire.layer.close(ends[0]);
    wire.letTimePass();
    assertThat(memory.mappings()).isEmpty();
  }

  /** The reader's buffer lies in a mapped file, which ends after the bytes that come over TCP. */
  @Test
  void aReadThatFaultsAfterProgressLosesNothing() throws IOException {
    TcpSocket[] ends = wire.connectAndPair();
    assertThat(wire.write(ends[0], "tcp ")).isZero();
    wire.invite(ends[1]);
    assertThat(wire.write(ends[0], "ring")).isEqualTo(4);
    memory.inCopy =
        () -> {
          throw new InternalError("truncated");
        };

    assertThat(wire.read(ends[1])).isEqualTo("tcp ");
    assertThat(wire.read(ends[1])).isEqualTo("ring");
  }

  /** The next calls of both ends are ordinary ones. */
  private TcpSocket[] pairOnOpenGate() throws IOException {
    TcpSocket[] ends = wire.connectAndPair();
    wire.invite(ends[1]);
    assertThat(wire.write(ends[0], "open")).isEqualTo(4);
    assertThat(wire.read(ends[1])).isEqualTo("open");
    assertThat(List.of(ends[0].sent.mode(), ends[1].received.mode())).containsOnly(Lane.Mode.RING);
    return ends;
  }

  private void giveBackWhileTimePasses(TcpSocket end) {
    for (int tick = 0; tick < 3; tick++) {
      Connection.of(end).pairing.tick(0);
      wire.host.nanoTime += Keeper.TICK_NANOS;
    }
  }

  /** A JVM cannot test its own file lock. An agent whose file will not open counts as alive. */
  private void makeAgentsLookForeign() throws IOException {
    for (Path presence : files(Presence.PREFIX)) {
      Files.delete(presence);
      Files.createDirectory(presence);
    }
  }

  private List<Path> files(String prefix) throws IOException {
    try (Stream<Path> all = Files.walk(shmDir)) {
      return all.filter(file -> file.getFileName().toString().startsWith(prefix)).toList();
    }
  }
}
