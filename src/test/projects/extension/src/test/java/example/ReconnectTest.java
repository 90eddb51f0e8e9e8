package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.shunt.junit.Fault;
import dev.shunt.junit.Faults;
import dev.shunt.junit.WithFaults;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReconnectTest {
  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final int port = listener.getLocalPort();
  private final Client client = new Client();

  ReconnectTest() throws IOException {}

  @Test
  @WithFaults
  void reconnects(Faults faults) throws IOException {
    client.get("a");
    try (Fault cut = faults.inject("reset:port=" + port)) {
      assertEquals("1", client.get("a"));
    }
  }

  @AfterEach
  void hasConnectedTwice() throws IOException {
    listener.close();
    assertEquals(2, client.connects);
  }

  /** Plays the server's part too. */
  private final class Client {
    private Socket socket;
    private Socket server;
    private int connects;

    String get(String key) throws IOException {
      try {
        return ask(key);
      } catch (IOException cut) {
        socket = null;
        return ask(key);
      }
    }

    private String ask(String key) throws IOException {
      if (socket == null) {
        socket = new Socket(listener.getInetAddress(), port);
        server = listener.accept();
        connects++;
      }
      socket.getOutputStream().write(key.charAt(0));
      server.getOutputStream().write(server.getInputStream().read() - 'a' + 1);
      return Integer.toString(socket.getInputStream().read());
    }
  }
}
