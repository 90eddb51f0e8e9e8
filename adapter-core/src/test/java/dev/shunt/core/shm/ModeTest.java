package dev.shunt.core.shm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.shunt.core.Buffers;
import dev.shunt.core.Layer;
import dev.shunt.core.Layers;
import dev.shunt.core.Router;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which calls go down the layers. */
class ModeTest {
  @TempDir Path shmDir;
  private Wire wire;
  private Layers layers;
  private Router router;
  private TcpSocket writer;
  private TcpSocket reader;
  private int layered;

  private final class Counting extends Layer {
    Counting(SocketCalls next) {
      super(next);
    }

    @Override
    public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
      layered++;
      return next.read(socket, into, offset, length);
    }

    @Override
    public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
      layered++;
      return next.write(socket, from, offset, length);
    }
  }

  @BeforeEach
  void openTheGate() throws IOException {
    wire = new Wire(shmDir, "");
    TcpSocket[] ends = wire.connectAndPair();
    writer = ends[0];
    reader = ends[1];
    layers = new Layers(wire.kernel, wire.host.sockets(), wire.host.options());
    layers.stack(new Counting(wire.layer), false);
    router = new Router(layers);
    wire.invite(reader);
    assertThat(layeredCallsFor("open")).isEqualTo(2);
  }

  @Test
  void onAnOpenGateOnlyBytesThatWrapGoDownThem() throws IOException {
    assertThat(layeredCallsFor("x".repeat(50))).isZero();
    assertThat(layeredCallsFor("round the ring's end")).isEqualTo(2);
    assertThat(layeredCallsFor("straight")).isZero();
    assertThat(reader.received.ringBytes()).isEqualTo(4 + 50 + 20 + 8);
  }

  @Test
  void aGatherIsPublishedWhole() throws IOException {
    long vector = wire.memory.vector(wire.memory.reserve("headbody".getBytes(ISO_8859_1)), 4, 4);
    layered = 0;

    assertThat(router.writev(writer, vector, 2)).isEqualTo(8);

    assertThat(layered).isZero();
    assertThat(wire.read(reader)).isEqualTo("headbody");
    assertThat(reader.received.ringBytes()).isEqualTo(4 + 8);
  }

  @Test
  void aLayerThatNeedsEveryCallGetsThem() throws IOException {
    layers.stack(new Layer(layers.top()) {}, true);

    assertThat(layeredCallsFor("seen")).isEqualTo(2);
    assertThat(reader.received.ringBytes()).isEqualTo(4 + 4);
  }

  @Test
  void aFailedConnectionSaysSoThoughItsRingHasBytesLeft() throws IOException {
    long target = wire.memory.reserve(1);
    assertThat(wire.write(writer, "ab")).isEqualTo(2);
    assertThat(router.read(reader, target, 1)).isEqualTo(1);

    Connection.of(reader).fail("the cause");

    assertThatIOException()
        .isThrownBy(() -> router.read(reader, target, 1))
        .withMessageContaining("the cause");
  }

  private int layeredCallsFor(String text) throws IOException {
    long target = wire.memory.reserve(100);
    layered = 0;
    assertThat(router.write(writer, wire.memory.reserve(text.getBytes(ISO_8859_1)), text.length()))
        .isEqualTo(text.length());
    assertThat(wire.memory.get(target, (int) router.read(reader, target, 100)))
        .asString(ISO_8859_1)
        .isEqualTo(text);
    return layered;
  }
}
