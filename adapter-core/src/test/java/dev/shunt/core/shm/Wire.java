package dev.shunt.core.shm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.Layers;
import dev.shunt.core.Router;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.fake.FakeHost;
import dev.shunt.core.fake.FakeKernel;
import dev.shunt.core.fake.FakeMemory;
import dev.shunt.core.shm.memory.Keeper;
import dev.shunt.core.shm.pairing.Pairing;
import dev.shunt.core.shm.pairing.TcpReason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Connections within one fake process, whose two ends meet through real files. */
public final class Wire {
  public final FakeMemory memory;
  public final FakeKernel kernel;
  public final FakeHost host;
  public final SharedMemoryLayer layer;
  public final Router router;

  public Wire(Path shmDir, String options) {
    this(shmDir, options, new FakeMemory(), 1024);
  }

  public Wire(Path shmDir, String options, FakeMemory memory, int kernelBuffer) {
    this(memory, kernelBuffer, "pair=always,ring=64,shm-dir=" + shmDir + "," + options);
  }

  public Wire(FakeMemory memory, int kernelBuffer, String allOptions) {
    this.memory = memory;
    kernel = new FakeKernel(memory, kernelBuffer);
    // A pause of the test's own must not send a write over TCP.
    String contact = allOptions.contains("contact=") ? "" : "contact=60s,";
    host = new FakeHost(contact + allOptions, memory, kernel);
    layer = new SharedMemoryLayer(host);
    Layers layers = new Layers(kernel, host.sockets(), host.options());
    layers.stack(layer, false);
    router = new Router(layers);
  }

  /** Every connection has the same endpoints. Both ends are non-blocking. */
  public TcpSocket[] connect() {
    return connectFrom(1000);
  }

  /** The client's end comes first. */
  public TcpSocket[] connectFrom(int port) {
    return connect(port, port);
  }

  /** The server may see the client under another port than its own. */
  public TcpSocket[] connect(int port, int portAsSeen) {
    TcpSocket[] ends = {host.socket(port, 2000), host.socket(2000, portAsSeen)};
    ends[1].markAccepted();
    kernel.join(ends[0], ends[1]);
    for (TcpSocket end : ends) {
      end.setBlocking(false);
      layer.opened(end);
    }
    Connection.of(ends[0]).pairing.dialling();
    for (TcpSocket end : ends) {
      Connection.of(end).begin();
    }
    return ends;
  }

  public TcpSocket[] connectAndPair() throws IOException {
    return pair(connect());
  }

  public TcpSocket[] pair(TcpSocket[] ends) throws IOException {
    advance(ends[0], ends[1], ends[0], ends[1]);
    assertThat(reason(ends[0])).isNull();
    assertThat(reason(ends[1])).isNull();
    prove(ends);
    return ends;
  }

  /** One round trip over TCP, after which both rings may be used. */
  public void prove(TcpSocket... ends) throws IOException {
    for (int writer = 0; writer < 2; writer++) {
      assertThat(read(ends[1 - writer])).isEqualTo("-2");
      assertThat(write(ends[writer], "?")).isZero();
      assertThat(read(ends[1 - writer])).isEqualTo("?");
    }
  }

  public void advance(TcpSocket... inTurn) {
    for (TcpSocket end : inTurn) {
      Connection.of(end).pairing.advance();
    }
  }

  /** One tick of the keeper, if it has been started. Returns whether it would go on. */
  public boolean tick() {
    host.nanoTime += TimeUnit.MILLISECONDS.toNanos(100);
    return host.background instanceof Keeper keeper && keeper.sweep();
  }

  /** Ticks until the keeper has nothing left to do. */
  public void letTimePass() {
    for (int ticks = 0; tick(); ticks++) {
      assertThat(ticks).as("the keeper's ticks").isLessThan(1000);
    }
  }

  public TcpReason reason(TcpSocket end) {
    Pairing pairing = Connection.of(end).pairing;
    return pairing.hasPaired() ? null : pairing.reason();
  }

  public void invite(TcpSocket reader) {
    assertThat(Connection.of(reader).door.invite()).isTrue();
  }

  /** Returns how many of the bytes went into the ring. */
  public long write(TcpSocket end, String text) throws IOException {
    long tcpBefore = end.sent.callBytes();
    assertThat(router.write(end, memory.reserve(text.getBytes(ISO_8859_1)), text.length()))
        .isEqualTo(text.length());
    return text.length() - (end.sent.callBytes() - tcpBefore);
  }

  /** The bytes of one read, or its status as a number. */
  public String read(TcpSocket end) throws IOException {
    long address = memory.reserve(1024);
    long count = router.read(end, address, 1024);
    return count < 0
        ? Long.toString(count)
        : new String(memory.get(address, (int) count), ISO_8859_1);
  }
}
