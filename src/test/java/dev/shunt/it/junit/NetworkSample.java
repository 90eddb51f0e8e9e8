package dev.shunt.it.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.shunt.it.program.Wire;
import dev.shunt.junit.Fault;
import dev.shunt.junit.Faults;
import dev.shunt.junit.WithFaults;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollSocketChannel;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Run by {@link ExtensionIT}, with a file of hosts in which both {@code one} and {@code two} are
 * 127.0.0.1.
 */
@WithFaults
class NetworkSample {
  @AutoClose final LineServer server = new LineServer();
  @AutoClose final LineClient client = new LineClient(server.port());
  private final String address = "localhost:" + server.port();

  @BeforeEach
  void warmUp() throws IOException {
    for (int round = 0; round < Wire.WARM_UP_ROUNDS; round++) {
      client.ask("a");
    }
    server.received.clear();
  }

  @Test
  void aHardFaultSparesTheServersEnd(Faults faults) throws IOException {
    faults.inject("stall:port=" + server.port());
    assertSilent(client, "old");
    try (LineClient fresh = new LineClient(server.port())) {
      assertSilent(fresh, "new");
    }
    awaitReceived("old", "new");
  }

  @Test
  void alsoOfAClientThatHasYetToFinishItsConnect(Faults faults) throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        SocketChannel dialler = SocketChannel.open()) {
      faults.inject("eof:direction=out:after=1:port=" + listener.getLocalPort());
      dialler.configureBlocking(false);
      dialler.connect(listener.getLocalSocketAddress());
      try (Socket accepted = listener.accept()) {
        accepted.getOutputStream().write(new byte[2]);
        dialler.configureBlocking(true);
        dialler.finishConnect();
        dialler.write(ByteBuffer.allocate(1));
        assertEquals(2, dialler.socket().getInputStream().readNBytes(2).length);
      }
    }
  }

  @Test
  void alsoOfAClientThatHasGoneBeforeItIsAccepted(Faults faults) throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      faults.inject("stall:port=" + listener.getLocalPort());
      try (LineClient leaver = new LineClient(listener.getLocalPort())) {
        assertSilent(leaver, "bye");
      }
      try (Socket accepted = listener.accept()) {
        accepted.setSoTimeout(20_000);
        assertEquals('b', accepted.getInputStream().read());
      }
    }
  }

  @Test
  void unlessItsSideIsNamed(Faults faults) throws IOException {
    try (Fault stall = faults.inject("stall:side=server:port=" + server.port())) {
      assertSilent(client, "b");
      assertEquals(List.of(), server.received);
    }
    awaitReceived("b");
  }

  @Test
  void aHostIsKnownByTheNameThatWasDialled(Faults faults) throws IOException {
    try (LineClient one = new LineClient("one", server.port());
        LineClient two = new LineClient("two", server.port())) {
      one.ask("a");
      two.ask("a");
      try (Fault gone = faults.down("one")) {
        assertThrows(SocketException.class, () -> one.ask("b"));
        assertThrows(ConnectException.class, () -> one.askAgainIfCut("b"));
        assertEquals("c", two.ask("c"));
      }
      assertEquals("d", one.ask("d"));
    }
  }

  @Test
  void alsoOnNettysEpoll(Faults faults) throws Exception {
    @SuppressWarnings("deprecation")
    EventLoopGroup loop = new EpollEventLoopGroup(1);
    Bootstrap dialler =
        new Bootstrap().group(loop).channel(EpollSocketChannel.class).handler(new Quiet());
    faults.down("one");
    assertThrows(ConnectException.class, () -> dialler.connect("one", server.port()).sync());
    dialler.connect("two", server.port()).sync().channel().close().sync();
    loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
  }

  @Test
  void aClientIsKnownByItsAddressOrItsThread(Faults faults) throws Exception {
    InetAddress second = InetAddress.getByName("127.0.0.2");
    faults.inject("down:from=127.0.0.2+down:from=batch-*");
    assertThrows(
        ConnectException.class,
        () -> new Socket(InetAddress.getLoopbackAddress(), server.port(), second, 0));
    assertThrows(
        ConnectException.class,
        () -> Faults.node("batch-1", () -> new LineClient(server.port()).socket()));
    assertEquals("a", client.ask("a"));
  }

  @Test
  void aPartitionCutsTwoNodesOfThreeAndHeals(Faults faults) throws Exception {
    List<LineServer> servers = new ArrayList<>();
    LineClient[][] links = new LineClient[3][3];
    for (int node = 0; node < 3; node++) {
      servers.add(Faults.node("n" + node, LineServer::new));
    }
    for (int from = 0; from < 3; from++) {
      for (int to = 0; to < 3; to++) {
        links[from][to] = new LineClient(servers.get(to).port());
        Faults.node("n" + from, links[from][to]::socket);
      }
    }
    try (Fault cut = faults.partition("n0", "n1")) {
      for (int from = 0; from < 3; from++) {
        for (int to = 0; to < 3; to++) {
          if (from + to == 1) {
            assertSilent(links[from][to], "held");
          } else {
            assertEquals("a", links[from][to].ask("a"));
          }
        }
      }
    }
    assertEquals("held", links[0][1].answer());
    assertEquals("held", links[1][0].answer());
    try (Fault cut = faults.inject("partition:from=n0:host=n1:direction=out")) {
      assertSilent(links[0][1], "lost");
      assertSilent(links[1][0], "heard");
      await(() -> servers.get(0).received.contains("heard"));
      assertFalse(servers.get(1).received.contains("lost"));
    }
    assertEquals("lost", links[0][1].answer());
  }

  @Test
  void anOutageWithATimeEndsByItself(Faults faults) throws IOException {
    faults.inject("blackhole:time=200ms:host=" + address);
    try (LineClient fresh = new LineClient(server.port())) {
      assertEquals("a", fresh.ask("a"));
    }
    assertEquals("b", client.ask("b"));
  }

  @Test
  void flakyCountsRequests(Faults faults) throws IOException {
    int failed = 0;
    faults.flaky(address, 0.3);
    for (int request = 0; request < 200; request++) {
      try {
        client.ask("a");
      } catch (SocketException cut) {
        failed++;
        client.close();
      }
    }
    assertTrue(failed > 40 && failed < 80, failed + " failed");
    assertEquals(200 - failed, server.received.size());
    assertEquals(200 - failed, faults.sent("a").size());
  }

  @Test
  void aRuleStrikesOneRequestOrItsAnswer(Faults faults) throws IOException {
    faults.inject("reset:request=unseen+reset:answer=done");
    assertEquals("unseen", client.askAgainIfCut("unseen"));
    assertEquals("done", client.askAgainIfCut("done"));
    assertEquals(List.of("unseen", "done", "done"), server.received);
    assertEquals(server.received, faults.sent(address, "*"));
    assertEquals(List.of(), faults.sent("elsewhere", "*"));
  }

  @Test
  void oneAnswerIsLate(Faults faults) throws IOException {
    faults.late(address);
    assertSilent(client, "1");
    assertEquals("1", client.ask("2"));
    assertEquals("2", client.answer());
    assertEquals("3", client.ask("3"));
  }

  @Test
  void aTimeoutIsHurried(Faults faults) throws IOException {
    faults.inject("blackhole:hurry=10ms:host=" + address);
    client.socket().setSoTimeout(Integer.MAX_VALUE);
    assertThrows(SocketTimeoutException.class, () -> client.ask("b"));
  }

  @Test
  void aSilenceCanComeBeforeAnEnding(Faults faults) throws IOException {
    long start = System.nanoTime();
    faults.inject("reset:time=100ms:host=" + address);
    assertThrows(SocketException.class, () -> client.ask("b"));
    assertTrue(System.nanoTime() - start >= 100_000_000);
  }

  @Test
  void jitterKeepsTheOrder(Faults faults) throws IOException {
    faults.inject("latency:time=10ms:jitter=10ms:direction=both:host=" + address);
    for (int i = 0; i < 50; i++) {
      client.send("" + i);
    }
    for (int i = 0; i < 50; i++) {
      assertEquals("" + i, client.answer());
    }
  }

  @ChannelHandler.Sharable
  private static final class Quiet extends ChannelInboundHandlerAdapter {}

  private static void assertSilent(LineClient asker, String line) throws IOException {
    asker.socket().setSoTimeout(100);
    assertThrows(SocketTimeoutException.class, () -> asker.ask(line));
    asker.socket().setSoTimeout(0);
  }

  private void awaitReceived(String... lines) {
    await(() -> server.received.containsAll(List.of(lines)));
  }

  private static void await(BooleanSupplier condition) {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertTrue(tries < 20_000, "it never came");
      LockSupport.parkNanos(1_000_000);
    }
  }
}
