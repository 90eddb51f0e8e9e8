package dev.shunt.core.shm.ring;

import static java.net.StandardProtocolFamily.INET;
import static java.net.StandardSocketOptions.TCP_NODELAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.shm.Connection;
import dev.shunt.core.shm.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Interleavings that real sockets give too rarely to test. */
class GateTest {
  @TempDir Path shmDir;
  private Wire wire;
  private TcpSocket writer;
  private TcpSocket reader;

  @BeforeEach
  void pair() throws IOException {
    wire = new Wire(shmDir, "");
    TcpSocket[] ends = wire.connectAndPair();
    writer = ends[0];
    reader = ends[1];
  }

  @Test
  void oneReadCrossesFromTcpToTheRingAndBack() throws IOException {
    assertThat(wire.write(writer, "tcp ")).isZero();
    wire.invite(reader);
    assertThat(wire.write(writer, "r".repeat(60))).isEqualTo(60);
    assertThat(wire.write(writer, " spilt")).isZero();

    assertThat(wire.layer.available(reader)).isEqualTo(70);
    assertThat(wire.read(reader)).isEqualTo("tcp " + "r".repeat(60) + " spilt");
  }

  @Test
  void ringBytesBeyondAGapAreNeverDelivered() throws IOException {
    wire.write(writer, "kept lost");
    wire.invite(reader);
    assertThat(wire.write(writer, "ring")).isEqualTo(4);
    wire.kernel.reset(reader, " lost".length());

    assertThat(wire.layer.available(reader)).isEqualTo(4);
    assertThat(wire.read(reader)).isEqualTo("kept");
    assertThatIOException().isThrownBy(() -> wire.read(reader)).withMessageContaining("reset");
    assertThat(wire.read(reader)).isEqualTo("-1");
  }

  @Test
  void theEndOfTheStreamFollowsTheRingsLastByte() throws IOException {
    wire.invite(reader);
    assertThat(wire.write(writer, "last")).isEqualTo(4);
    wire.layer.close(writer);

    assertThat(wire.read(reader)).isEqualTo("last");
    assertThat(wire.read(reader)).isEqualTo("-1");
  }

  @Test
  void closingWithUnreadRingBytesResetsThePeer() throws IOException {
    wire.invite(reader);
    assertThat(wire.write(writer, "unread")).isEqualTo(6);
    wire.layer.close(reader);

    assertThatIOException().isThrownBy(() -> wire.read(writer)).withMessageContaining("reset");
  }

  @Test
  void anErrorAfterProgressComesWithTheNextCall() throws IOException {
    wire.invite(reader);
    wire.kernel.reset(reader, 0);
    writer.output.wrap(wire.memory.reserve(100), 100);

    assertThat(wire.layer.write(writer, writer.output, 0, 100)).isEqualTo(64);
    assertThat(writer.output.ringBytes()).isEqualTo(64);
    assertThatIOException().isThrownBy(() -> wire.read(writer)).withMessageContaining("reset");
  }

  @Test
  void bytesThatTheWriterHasNotCountedYetLeaveTheGateOpen() throws IOException {
    wire.invite(reader);
    wire.kernel.write(writer, writer.output.wrap(wire.memory.reserve(new byte[] {'a'}), 1), 0, 1);

    assertThat(wire.read(reader)).isEqualTo("a");
    assertThat(Gate.state(Connection.of(reader).door.ring().gate())).isEqualTo(Gate.INVITED);
  }

  @Test
  void aReadFindsWhatAvailableHasPromised() throws IOException {
    wire.invite(reader);
    // A polling reader asks the kernel only now and then, so many of these reads come in between.
    for (int round = 0; round < 20_000; round++) {
      assertThat(wire.read(reader)).isEqualTo(Long.toString(SocketCalls.WOULD_BLOCK));
      Connection.of(writer).outbound.useTcp(1);
      wire.write(writer, "a");

      assertThat(wire.layer.available(reader)).isEqualTo(1);
      assertThat(wire.read(reader)).isEqualTo("a");
    }
  }

  @Test
  void writesInTcpModeComeBeforeTheRingsBytes() throws IOException {
    Connection.of(writer).outbound.useTcp(2);
    wire.invite(reader);

    assertThat(wire.write(writer, "one ") + wire.write(writer, "two ")).isZero();
    assertThat(wire.write(writer, "ring")).isEqualTo(4);
    assertThat(wire.read(reader)).isEqualTo("one two ring");
  }

  @Test
  void neitherEndGetsTcpModeWhileTheRingHoldsBytes() throws IOException {
    wire.invite(reader);
    assertThat(wire.write(writer, "ring")).isEqualTo(4);

    Connection.of(writer).outbound.useTcp(1);
    Connection.of(reader).door.useTcp(1);

    assertThat(wire.write(writer, " too")).isEqualTo(4);
    assertThat(wire.read(reader)).isEqualTo("ring too");
  }

  @Test
  void aReadersTcpModeKeepsTheGateShutUntilItIsUsedUp() throws IOException {
    wire.invite(reader);
    Connection.of(reader).door.useTcp(1);

    assertThat(Connection.of(reader).door.invite()).isFalse();
    assertThat(wire.write(writer, "tcp")).isZero();
    assertThat(wire.read(reader)).isEqualTo("tcp");
    wire.invite(reader);
    assertThat(wire.write(writer, "ring")).isEqualTo(4);
  }

  @Test
  void aReaderFarBehindOnTcpInvites() throws IOException {
    wire.write(writer, "t".repeat(1000));
    // The first full read gives it a reason to look.
    for (int read = 0; read < 2; read++) {
      wire.layer.read(reader, reader.input.wrap(wire.memory.reserve(5), 5), 0, 5);
    }

    assertThat(wire.write(writer, "ring")).isEqualTo(4);
    assertThat(wire.read(reader)).isEqualTo("t".repeat(990) + "ring");
  }

  @Test
  void aRetiredGateNeverOpensAgain() throws IOException {
    wire.layer.shutdown(reader, SocketCalls.SHUT_READ);

    assertThat(Connection.of(reader).door.invite()).isFalse();
  }

  @Test
  void nagleIsSuspendedUnseenAndResumesOnTcp() throws IOException {
    wire.invite(reader);
    assertThat(wire.write(writer, "x")).isEqualTo(1);
    for (TcpSocket end : new TcpSocket[] {writer, reader}) {
      assertThat(wire.kernel.getOption(end, TCP_NODELAY)).isEqualTo(true);
      assertThat(wire.layer.getOption(end, INET, TCP_NODELAY)).isEqualTo(false);
    }

    wire.read(reader);
    assertThat(Connection.of(reader).door.shut()).isTrue();
    for (int i = 0; i < 300; i++) {
      wire.write(writer, "x");
    }
    assertThat(wire.kernel.getOption(writer, TCP_NODELAY)).isEqualTo(false);
  }

  @Test
  void damagedControlWordsFailTheConnectionAndInventNothing() throws IOException {
    Random random = new Random(1);
    int failures = 0;
    for (int round = 0; round < 300; round++) {
      TcpSocket[] ends = wire.pair(wire.connectFrom(1001));
      wire.invite(ends[1]);
      assertThat(wire.write(ends[0], "ring")).isEqualTo(4);
      long segment = wire.memory.mappings().get(wire.memory.mappings().size() - 1);
      long target =
          segment + 256 + (random.nextBoolean() ? random.nextInt(24) : 128 + random.nextInt(8));
      wire.memory.put(
          target, new byte[] {(byte) (wire.memory.get(target, 1)[0] ^ (1 + random.nextInt(255)))});
      try {
        assertThat(wire.read(ends[1])).isEqualTo("ring");
        wire.write(ends[0], "m".repeat(64));
        assertThat(wire.read(ends[1])).isEqualTo("m".repeat(64));
      } catch (IOException refused) {
        assertThat(refused).hasMessageContaining("damaged");
        failures++;
      }
      wire.layer.close(ends[0]);
      wire.layer.close(ends[1]);
    }
    assertThat(failures).isGreaterThan(50);
  }
}
