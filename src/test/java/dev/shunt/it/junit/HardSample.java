package dev.shunt.it.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.shunt.junit.Shake;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Run by {@link ExtensionIT}. */
class HardSample {
  @AutoClose private static final LineServer SERVER = new LineServer();
  @AutoClose private static final LineClient POOLED = new LineClient(SERVER.port());

  @Shake(hard = true, runs = 14)
  void careful() throws IOException {
    try (LineClient client = new LineClient(SERVER.port())) {
      lookUp(client, true);
    }
  }

  @Shake(hard = true, skip = "stall")
  void pooled() throws IOException {
    lookUp(POOLED, true);
  }

  @Shake(hard = true, skip = "stall")
  void outOfStep() throws IOException {
    lookUp(POOLED, false);
  }

  @Shake(faults = "late:connection=o1:after=0:hurry=200ms", hard = true)
  void pasted() throws IOException {
    outOfStep();
  }

  @Shake(hard = true)
  void leaky() throws IOException {
    LineClient client = new LineClient(SERVER.port());
    try {
      client.socket().setSoTimeout(60_000);
      client.ask("a");
      client.close();
    } catch (IOException missed) {
      // It forgets the socket.
    }
  }

  @Shake
  @ParameterizedTest
  @ValueSource(strings = "a")
  void parameterized(String line) throws IOException {
    POOLED.ask(line);
  }

  @ParameterizedClass
  @ValueSource(strings = {"a", "b"})
  static class Cases {
    @AutoClose final LineServer server = new LineServer();
    @AutoClose final LineClient client = new LineClient(server.port());
    @Parameter String line;

    @Shake(runs = 1)
    void eachCase() throws IOException {
      assertEquals(line, client.ask(line));
    }
  }

  private static void lookUp(LineClient client, boolean dropsConnection) throws IOException {
    for (String key : List.of("1", "2", "3")) {
      try {
        client.socket().setSoTimeout(60_000);
        client.ask(key);
      } catch (SocketTimeoutException missed) {
        if (dropsConnection) {
          client.close();
        }
      } catch (IOException cut) {
        client.close();
      }
    }
  }
}
