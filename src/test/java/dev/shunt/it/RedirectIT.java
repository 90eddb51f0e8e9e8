package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.netty.EchoCaller;
import dev.shunt.it.program.Redirected;
import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An echo server in this JVM listens on a port and on a Unix socket. */
class RedirectIT extends Forking {
  private final AtomicInteger tcpBytes = new AtomicInteger();
  private final AtomicInteger unixBytes = new AtomicInteger();
  @AutoClose private ServerSocketChannel tcp;
  @AutoClose private ServerSocketChannel unix;
  private int port;
  private String rule;

  @BeforeEach
  void listen() throws IOException {
    Path path = sandbox.workDir().resolve("an echo+1.sock");
    tcp = serve(ServerSocketChannel.open().bind(Wire.loopback(0)), tcpBytes);
    unix =
        serve(
            ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(path)),
            unixBytes);
    port = tcp.socket().getLocalPort();
    rule = "redirect=1:/nowhere+" + port + ":" + path;
  }

  @Test
  void theApplicationSeesTcpUnderEitherAgent() throws Exception {
    List<String> overTcp = client().run().stdout();
    int bytes = tcpBytes.getAndSet(0);

    Jvm adapter = client().adapter(rule + "," + REPORTING).run();
    Jvm dummy = client().dummy(rule + ",trace=t,split=true").run();

    assertThat(List.of(adapter.stdout(), dummy.stdout())).containsOnly(overTcp);
    assertThat(List.of(tcpBytes.get(), unixBytes.get())).containsExactly(0, 2 * bytes);
    assertThat(adapter.warnings()).isEmpty();
    assertThat(adapter.connections())
        .extracting(ConnectionReport::reason)
        .containsOnly("redirected");
    assertThat(sandbox.shunt("show", "t").run().stdout())
        .anyMatch(line -> line.contains("redirected to "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"4.1", "4.2"})
  void soDoesNettyOnEpoll(String copy) throws Exception {
    List<String> overTcp = sandbox.java(EchoCaller.class, port).netty(copy).run().stdout();
    int bytes = tcpBytes.getAndSet(0);

    Jvm jvm = sandbox.java(EchoCaller.class, port).netty(copy).adapter(rule).run();

    assertThat(jvm.stdout()).isEqualTo(overTcp);
    assertThat(List.of(tcpBytes.get(), unixBytes.get())).containsExactly(0, bytes);
  }

  @Test
  void faultsWorkAboveIt() throws Exception {
    Jvm shaken = sandbox.java(Redirected.class, port, "once").adapter(rule + ",faults=legal").run();
    Jvm reset = client().adapter(rule + ",faults=reset:direction=in:after=1k").start();

    assertThat(shaken.warnings()).isEmpty();
    assertThat(reset.awaitExit()).isEqualTo(1);
    assertThat(reset.stderr().get(0)).endsWith("java.net.SocketException: Connection reset");
    assertThat(tcpBytes).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMissingOrRefusedSocketMeansTcpAndOneWarning(boolean fileStays) throws Exception {
    List<String> overTcp = client().run().stdout();
    unix.close();

    Jvm jvm = client().adapter(rule + (fileStays ? "" : ".gone")).run();

    assertThat(jvm.stdout()).isEqualTo(overTcp);
    assertThat(unixBytes).hasValue(0);
    assertThat(jvm.stderr())
        .singleElement()
        .asString()
        .contains("cannot redirect port " + port, fileStays ? "refused" : "No such file");
  }

  private JvmCommand client() {
    return sandbox.java(Redirected.class, port);
  }

  private static ServerSocketChannel serve(ServerSocketChannel listener, AtomicInteger bytes) {
    inBackground(
        () -> {
          while (true) {
            SocketChannel channel = listener.accept();
            inBackground(() -> echo(channel, bytes));
          }
        });
    return listener;
  }

  private static void echo(SocketChannel channel, AtomicInteger bytes) throws IOException {
    try (channel) {
      ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
      while (channel.read(buffer.clear()) > 0) {
        bytes.addAndGet(buffer.position());
        channel.write(buffer.flip());
      }
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException ended) {
                // The client or the test has closed.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
