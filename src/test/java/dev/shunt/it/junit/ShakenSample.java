package dev.shunt.it.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.shunt.it.program.Wire;
import dev.shunt.junit.Shake;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;

/** Run by {@link ExtensionIT}. */
class ShakenSample {
  @AutoClose private static final LineServer SERVER = new LineServer();
  @AutoClose private static final LineClient POOLED = new LineClient(SERVER.port());

  @AutoClose final LineClient client = new LineClient(SERVER.port());

  @Shake
  void careful() throws IOException {
    assertEquals("hello", client.ask("hello"));
  }

  @Shake
  void careless() throws IOException {
    client.ask("first");
    assertEquals("hello", client.askCarelessly("hello"));
  }

  @Shake(faults = "short-read:connection=d1:at=7", runs = 1)
  void pasted() throws IOException {
    careless();
  }

  @Shake(skip = "askCarelessly", runs = 2)
  void skipping() throws IOException {
    careless();
  }

  @Shake(runs = 3)
  void pooled() throws IOException {
    assertEquals("hello", POOLED.ask("hello"));
  }

  @Shake
  void socketless() {
    assertFalse(SERVER.received.contains("never sent"));
  }

  @Shake
  void broken() throws IOException {
    assertEquals("bye", client.ask("hello"));
  }

  @Shake
  void assuming() {
    Assumptions.abort("not today");
  }

  @Shake(timeout = "5")
  void misspelt() throws IOException {
    careful();
  }

  @Shake(timeout = "1500ms")
  void hanging() throws IOException {
    try (SocketChannel channel = SocketChannel.open(Wire.loopback(SERVER.port()))) {
      channel.configureBlocking(false);
      channel.write(UTF_8.encode("hello\n"));
      channel.configureBlocking(true);
      assertEquals(6, channel.socket().getInputStream().readNBytes(6).length);
    }
  }

  @Shake(timeout = "1s")
  void stuck() throws IOException {
    if (!client.askCarelessly("hello").equals("hello")) {
      new Semaphore(0).acquireUninterruptibly();
    }
  }

  @Shake(timeout = "1s")
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void stuckElsewhere() throws IOException {
    stuck();
  }
}
