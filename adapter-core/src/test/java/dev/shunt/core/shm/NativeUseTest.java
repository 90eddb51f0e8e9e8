package dev.shunt.core.shm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One end reads or writes its descriptor past the layers. */
class NativeUseTest {
  @TempDir Path shmDir;
  private Wire wire;
  private TcpSocket writer;
  private TcpSocket reader;

  @BeforeEach
  void openTheRing() throws IOException {
    wire = new Wire(shmDir, "");
    TcpSocket[] ends = wire.connectAndPair();
    writer = ends[0];
    reader = ends[1];
    wire.invite(reader);
    assertThat(wire.write(writer, "ring")).isEqualTo(4);
  }

  @Test
  void aReaderThatTakesItsDescriptorFindsTheUnreadBytesInTheKernel() throws IOException {
    wire.layer.read(reader, reader.input.wrap(wire.memory.reserve(1), 1), 0, 1);

    CompletableFuture<Void> taking = CompletableFuture.runAsync(() -> expose(reader));
    while (!taking.isDone()) {
      wire.tick();
    }

    assertThat(wire.write(writer, " more")).isZero();
    assertThat(readNatively()).isEqualTo("ing more");
    wire.letTimePass();
    assertThat(wire.memory.mappings()).isEmpty();
    assertThat(writer.sent.ringBytes()).isEqualTo(1);
  }

  @Test
  void theWritersNextWriteSendsThemFirst() throws IOException {
    Connection.of(reader).door.recall();

    assertThat(wire.write(writer, " more")).isZero();

    assertThat(readNatively()).isEqualTo("ring more");
  }

  @Test
  void aWriterThatTakesItsDescriptorKeepsTheOrder() throws IOException {
    expose(writer);
    writeNatively(" native");
    assertThat(wire.write(writer, " java")).isZero();

    assertThat(readNatively()).isEqualTo("ring native java");
  }

  @Test
  void bytesThatCannotBeSentAgainFailTheConnection() throws IOException {
    wire.layer.shutdown(writer, SocketCalls.SHUT_WRITE);

    expose(reader);

    assertThatIOException().isThrownBy(this::readNatively);
    assertThatIOException()
        .isThrownBy(() -> wire.read(reader))
        .withMessageContaining("took the socket's descriptor");
  }

  @Test
  void aMessageThatNobodyReadsMovesToTheKernel() throws IOException {
    wire.letTimePass();

    assertThat(readNatively()).isEqualTo("ring");
  }

  @Test
  void anUnseenWriteFailsBothEndsWithItsCause() throws IOException {
    assertThat(wire.read(reader)).isEqualTo("ring");
    writeNatively("native");
    wire.layer.available(reader);

    for (TcpSocket end : List.of(reader, writer, reader, writer)) {
      assertThatIOException().isThrownBy(() -> wire.read(end)).withMessageContaining("native code");
    }
    assertThatIOException()
        .isThrownBy(() -> wire.write(writer, "x"))
        .withMessageContaining("native code");
  }

  @Test
  void soDoesOneThatCameWhileTheGateWasShut() throws IOException {
    assertThat(wire.read(reader)).isEqualTo("ring");
    Connection.of(reader).door.useTcp(1);
    writeNatively("native");
    assertThat(wire.read(reader)).isEqualTo("native");
    wire.invite(reader);
    assertThat(wire.write(writer, "ring")).isEqualTo(4);

    assertThatIOException()
        .isThrownBy(() -> wire.read(reader))
        .withMessageContaining("native code");
  }

  @Test
  void anUnseenReadNeverMakesACleanEndOfTheRingsBytes() throws IOException {
    assertThat(wire.write(writer, "t".repeat(64))).isZero();
    wire.layer.read(reader, reader.input.wrap(wire.memory.reserve(4), 4), 0, 4);
    assertThat(readNatively()).hasSize(64);
    wire.invite(reader);
    assertThat(wire.write(writer, "last")).isEqualTo(4);
    wire.layer.shutdown(writer, SocketCalls.SHUT_WRITE);

    assertThatIOException()
        .isThrownBy(() -> wire.read(reader))
        .withMessageContaining("native code");
  }

  @Test
  void anUrgentByteFindsTheKernelAsTcpWouldHaveLeftIt() throws IOException {
    wire.layer.sendUrgent(writer, (byte) '!');

    assertThat(readNatively()).isEqualTo("ring!");
  }

  private void expose(TcpSocket socket) {
    socket.markExposed();
    wire.layer.exposing(List.of(socket));
  }

  private void writeNatively(String text) throws IOException {
    writer.output.wrap(wire.memory.reserve(text.getBytes(ISO_8859_1)), text.length());
    wire.kernel.write(writer, writer.output, 0, text.length());
  }

  private String readNatively() throws IOException {
    long address = wire.memory.reserve(100);
    long count = wire.kernel.read(reader, reader.input.wrap(address, 100), 0, 100);
    return new String(wire.memory.get(address, (int) Math.max(0, count)), ISO_8859_1);
  }
}
