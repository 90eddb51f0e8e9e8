package dev.shunt.it.program;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;

/**
 * Makes two connections of which the second's client and the first's server look like peers, lets
 * those two meet, and prints where the client's bytes arrive. It needs a namespace of its own.
 */
public final class LookAlikes {
  private static final int CLIENT_PORT = 6000;
  private static final int SERVER_PORT = 8080;

  private LookAlikes() {}

  /** Each connection's address and the port to dial. */
  public static void main(String[] args) throws Exception {
    ServerSocketChannel listener =
        ServerSocketChannel.open().bind(new InetSocketAddress(SERVER_PORT));
    SocketChannel firstClient = dial(args[0], args[1]);
    SocketChannel firstServer = listener.accept();
    SocketChannel secondClient = dial(args[2], args[3]);
    SocketChannel secondServer = listener.accept();
    for (int poll = 0; poll < 20; poll++) {
      for (SocketChannel end : List.of(secondClient, firstServer)) {
        end.configureBlocking(false);
        end.read(ByteBuffer.allocate(1));
      }
    }
    secondClient.write(ByteBuffer.allocate(5));
    secondClient.shutdownOutput();
    System.out.println("first read " + firstServer.read(ByteBuffer.allocate(9)));
    System.out.println("second read " + secondServer.read(ByteBuffer.allocate(9)));
    firstClient.close();
  }

  private static SocketChannel dial(String host, String port) throws IOException {
    InetAddress address = InetAddress.getByName(host);
    SocketChannel channel = SocketChannel.open();
    channel.socket().setReuseAddress(true);
    channel.bind(new InetSocketAddress(address, CLIENT_PORT));
    channel.connect(new InetSocketAddress(address, Integer.parseInt(port)));
    return channel;
  }
}
