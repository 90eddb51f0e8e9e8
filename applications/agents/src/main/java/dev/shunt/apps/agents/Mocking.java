package dev.shunt.apps.agents;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** Mocks the very classes of its open connections, which makes Mockito retransform them. */
public final class Mocking {
  private Mocking() {}

  @SuppressWarnings("DirectInvocationOnMock") // The mocks are what is under test.
  public static void main(String[] args) throws IOException {
    try (EchoClient client = new EchoClient(args[0])) {
      Socket socket = mock(client.socket.getClass());
      SocketChannel channel = mock(client.channel.getClass());
      Selector selector = mock(client.selector.getClass());
      SelectionKey key = mock(client.key.getClass());
      ByteBuffer buffer = ByteBuffer.allocate(1);
      when(socket.getPort()).thenReturn(1);
      when(channel.read(buffer)).thenReturn(2);
      when(selector.selectNow()).thenReturn(3);
      when(key.readyOps()).thenReturn(4);

      client.talk();

      // The adapter has a hook in each of these.
      selector.wakeup();
      selector.close();
      key.cancel();
      verify(selector).wakeup();
      verify(selector).close();
      verify(key).cancel();
      System.out.printf(
          "mocks answered %d %d %d %d%n",
          socket.getPort(), channel.read(buffer), selector.selectNow(), key.readyOps());
    }
  }
}
