package dev.shunt.it.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.shunt.it.program.Wire;
import dev.shunt.junit.Fault;
import dev.shunt.junit.Faults;
import dev.shunt.junit.WithFaults;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Run by {@link ExtensionIT}. Those whose names begin with "fails" are meant to. */
@WithFaults
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ArmingSample {
  private static Faults stale;

  @AutoClose final LineServer server = new LineServer();
  @AutoClose final LineClient client = new LineClient(server.port());

  @BeforeEach
  void warmUp() throws IOException {
    for (int round = 0; round < Wire.WARM_UP_ROUNDS; round++) {
      client.ask("a");
    }
    server.received.clear();
  }

  @Test
  void aResetReachesAPooledConnection(Faults faults) throws IOException {
    try (Fault cut = faults.inject("reset:port=" + server.port())) {
      assertEquals("a", client.askAgainIfCut("a"));
    }
    assertEquals(2, server.accepted.get());
  }

  @Test
  void aResetReachesABlockedRead(Faults faults) throws Exception {
    FutureTask<Integer> read = new FutureTask<>(client.socket().getInputStream()::read);
    LineServer.start(read);
    assertThrows(TimeoutException.class, () -> read.get(50, TimeUnit.MILLISECONDS));
    faults.inject("reset:port=" + server.port());
    assertTrue(
        assertThrows(ExecutionException.class, read::get).getCause() instanceof SocketException);
  }

  @Test
  void aLiftedStallLosesNothing(Faults faults) throws IOException {
    try (Fault stall = faults.inject("stall:port=" + server.port())) {
      client.socket().setSoTimeout(200);
      assertThrows(SocketTimeoutException.class, () -> client.ask("b"));
    }
    client.socket().setSoTimeout(0);
    assertEquals("b\n", new String(client.socket().getInputStream().readNBytes(2), UTF_8));
  }

  @Test
  void aTextAimsAtAWrite(Faults faults) throws IOException {
    faults.inject("reset:contains=COMMIT NOW:direction=out");
    assertEquals("COMMIT", client.ask("COMMIT"));
    assertThrows(SocketException.class, () -> client.ask("COMMIT NOW"));
    assertEquals(List.of("COMMIT"), server.received);
  }

  @Test
  void aTextAimsAtASelectorsReadWhichLosesNothing(Faults faults) throws IOException {
    try (Selector selector = Selector.open();
        SocketChannel channel = SocketChannel.open(Wire.loopback(server.port()))) {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      ByteBuffer reply = ByteBuffer.allocate(64);
      try (Fault stall = faults.inject("stall:contains=late:direction=in:connection=o1")) {
        channel.write(UTF_8.encode("too late\n"));
        selector.select(key -> {});
        assertEquals(0, channel.read(reply));
        assertEquals(0, selector.select(key -> {}, 50));
      }
      assertEquals(1, selector.select(key -> {}));
      assertEquals(9, channel.read(reply));
      assertEquals("too late\n", UTF_8.decode(reply.flip()).toString());
    }
  }

  @Test
  void aNumberAimsAtARead(Faults faults) throws IOException {
    faults.inject("short-read:read=2:max=1");
    assertEquals("one", client.askCarelessly("one"));
    assertEquals("t", client.askCarelessly("two"));
  }

  @Test
  void aNumberAimsAtAWrite(Faults faults) throws IOException {
    faults.inject("write-error:write=3");
    client.ask("one");
    client.ask("two");
    assertThrows(SocketException.class, () -> client.ask("three"));
    assertEquals(List.of("one", "two"), server.received);
  }

  @Test
  void aMalformedRuleIsRefused(Faults faults) {
    assertTrue(
        assertThrows(IllegalArgumentException.class, () -> faults.inject("rest"))
            .getMessage()
            .contains("rest"));
  }

  @Test
  void failsAtTheCloseOfAnIdleFault(Faults faults) throws IOException {
    try (Fault idle = faults.inject("reset:port=9")) {
      client.ask("a");
    }
  }

  @Test
  void failsAtItsEndWithAnIdleFault(Faults faults) {
    faults.inject("connect-refused");
  }

  @Test
  @Order(1)
  void failsWithAFaultArmed(Faults faults) {
    stale = faults;
    faults.inject("connect-refused");
    throw new IllegalStateException("its own failure");
  }

  @Test
  @Order(2)
  void noFaultOutlivesItsTest() throws IOException {
    assertThrows(IllegalStateException.class, () -> stale.inject("reset"));
    assertEquals("a", client.ask("a"));
  }
}
