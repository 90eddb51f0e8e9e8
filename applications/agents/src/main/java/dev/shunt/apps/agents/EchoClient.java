package dev.shunt.apps.agents;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Checked round trips on a socket, and on a channel with a selector. It needs only {@code
 * java.base}. Each program here takes the server's port as its first argument.
 */
public final class EchoClient implements Closeable {
  private static final int MESSAGE_BYTES = 100;
  private static final int OPENING_ROUNDS = 20;
  private static final int MAIN_ROUNDS = 80;

  final Socket socket = new Socket();
  final SocketChannel channel = SocketChannel.open();
  final Selector selector = Selector.open();
  final SelectionKey key;
  private final SplittableRandom random = new SplittableRandom(1);

  /** Talks enough to be on the ring before another agent does anything more. */
  EchoClient(String port) throws IOException {
    InetSocketAddress server =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
    socket.connect(server);
    channel.connect(server);
    key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    talk(OPENING_ROUNDS);
  }

  public static void main(String[] args) throws IOException {
    try (EchoClient client = new EchoClient(args[0])) {
      client.talk();
    }
    Module module = EchoClient.class.getModule();
    System.out.println(module.isNamed() ? "talked in " + module : "talked");
  }

  void talk() throws IOException {
    talk(MAIN_ROUNDS);
  }

  private void talk(int rounds) throws IOException {
    byte[] message = new byte[MESSAGE_BYTES];
    for (int round = 0; round < 2 * rounds; round++) {
      random.nextBytes(message);
      byte[] echo = round < rounds ? bySocket(message) : byChannel(message);
      if (!Arrays.equals(echo, message)) {
        throw new IOException("wrong echo in round " + round);
      }
    }
  }

  private byte[] bySocket(byte[] message) throws IOException {
    socket.getOutputStream().write(message);
    return socket.getInputStream().readNBytes(message.length);
  }

  private byte[] byChannel(byte[] message) throws IOException {
    ByteBuffer out = ByteBuffer.wrap(message);
    while (out.hasRemaining()) {
      channel.write(out);
    }
    // Asks available(), whose hook is in a class that Flight Recorder retransforms.
    do {
      selector.select();
      selector.selectedKeys().clear();
    } while (channel.socket().getInputStream().available() < message.length);
    ByteBuffer in = ByteBuffer.allocate(message.length);
    while (in.hasRemaining()) {
      if (channel.read(in) < 0) {
        throw new EOFException();
      }
    }
    return in.array();
  }

  @Override
  public void close() throws IOException {
    selector.close();
    channel.close();
    socket.close();
  }
}
