package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.shunt.junit.Shake;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

class MockingTest {
  /** Mockito rewrites the class of a socket while Shunt's hooks lie beneath it. */
  @Shake(runs = 2)
  void talksThroughAMock() throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket server = listener.accept()) {
      Socket mocked = mock(Socket.class);
      when(mocked.getInputStream()).thenReturn(client.getInputStream());
      server.getOutputStream().write(new byte[10]);
      assertEquals(10, mocked.getInputStream().readNBytes(10).length);
    }
  }
}
