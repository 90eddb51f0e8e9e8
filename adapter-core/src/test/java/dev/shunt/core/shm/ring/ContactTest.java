package dev.shunt.core.shm.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.fake.FakeSelection;
import dev.shunt.core.shm.Connection;
import dev.shunt.core.shm.Wire;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only the kernel knows must still reach the application. */
class ContactTest {
  @TempDir Path shmDir;
  private Wire wire;
  private TcpSocket writer;
  private TcpSocket reader;

  @Test
  void afterAPauseWritesGoThroughTheKernelUntilTheReaderShowsLife() throws Exception {
    pair("contact=200ms");
    Thread.sleep(201);

    assertThat(wire.write(writer, "one ") + wire.write(writer, "two")).isZero();

    assertThat(Gate.state(Duplex.doorOf(reader).ring().gate())).isEqualTo(Gate.SEALED);
    assertThat(wire.read(reader)).isEqualTo("one two");
    assertThat(Gate.state(Duplex.doorOf(reader).ring().gate())).isEqualTo(Gate.INVITED);
  }

  @Test
  @Timeout(60)
  void soDoTheyThoughTheGateIsOpen() throws Exception {
    pair("contact=200ms");
    // A pause of this thread sends a write over TCP early.
    while (wire.write(writer, "open") == 0) {
      assertThat(wire.read(reader)).isEqualTo("open");
    }
    assertThat(Gate.state(Duplex.doorOf(reader).ring().gate())).isEqualTo(Gate.OPEN);
    Thread.sleep(201);

    assertThat(wire.write(writer, " late")).as("bytes on the ring").isZero();

    assertThat(wire.read(reader)).isEqualTo("open late");
  }

  @Test
  void aReaderThatDiesWithRingBytesUnreadResetsTheWriter() throws IOException {
    pair("");
    assertThat(wire.write(writer, "unread")).isEqualTo(6);
    wire.kernel.close(reader);

    assertThatIOException().isThrownBy(() -> wire.read(writer)).withMessageContaining("reset");
    assertThatIOException().isThrownBy(() -> wire.write(writer, "more"));
  }

  @Test
  void soDoesOneThatDiesAfterTheMemoryWasToGoBack() throws IOException {
    pair("");
    assertThat(wire.write(writer, "unread")).isEqualTo(6);
    Connection.of(writer).pairing.tick(0);
    wire.kernel.close(reader);

    assertThatIOException().isThrownBy(() -> wire.read(writer)).withMessageContaining("reset");
  }

  @Test
  void aReaderThatOnlyEndsItsOutputResetsNothing() throws IOException {
    pair("");
    assertThat(wire.write(writer, "unread")).isEqualTo(6);
    wire.layer.shutdown(reader, SocketCalls.SHUT_WRITE);

    assertThat(wire.read(writer)).isEqualTo("-1");
    assertThat(wire.write(writer, " too")).isEqualTo(4);
    assertThat(wire.read(reader)).isEqualTo("unread too");
  }

  @Test
  void anErrorThatAWriteSwallowedStopsTheNextThoughTheRingIsOpen() throws IOException {
    pair("");
    writer.deferError(new IOException("Broken pipe"));

    assertThatIOException().isThrownBy(() -> wire.write(writer, "x")).withMessage("Broken pipe");
  }

  @Test
  void aPollingSelectorThatMayNotSpinReportsTheRing() throws IOException {
    pair("spin=0us");
    FakeSelection selection = new FakeSelection();
    wire.layer.keyChanged(selection.register(reader));
    assertThat(wire.write(writer, "ring")).isEqualTo(4);

    wire.layer.select(selection, 0);

    assertThat(selection.ready().size()).isEqualTo(1);
  }

  private void pair(String options) throws IOException {
    wire = new Wire(shmDir, options);
    TcpSocket[] ends = wire.connectAndPair();
    writer = ends[0];
    reader = ends[1];
    wire.invite(reader);
  }
}
