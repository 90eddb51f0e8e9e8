package dev.shunt.it.program;

import dev.shunt.it.scenario.Payload;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** What the small programs share: a loopback connection and checked round trips. */
public final class Wire {
  public static final int MESSAGE = 100;
  public static final int WARM_UP_ROUNDS = 20;

  private Wire() {}

  public static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  /** Listens, and prints {@code port N}. */
  static ServerSocketChannel listen() throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open().bind(loopback(0));
    System.out.println("port " + listener.socket().getLocalPort());
    return listener;
  }

  /** Accepts a connection if the port is 0, and otherwise makes one; then warms it up. */
  static SocketChannel open(int port, int rounds) throws IOException {
    SocketChannel channel = port == 0 ? listen().accept() : SocketChannel.open(loopback(port));
    roundTrips(channel, port != 0, rounds);
    return channel;
  }

  static void roundTrips(SocketChannel channel, boolean first, int rounds) throws IOException {
    for (int turn = 0; turn < 2 * rounds; turn++) {
      if (first == (turn % 2 == 0)) {
        channel.socket().getOutputStream().write(Payload.bytes(MESSAGE));
      } else {
        Payload.check(channel.socket().getInputStream().readNBytes(MESSAGE), MESSAGE);
      }
    }
  }

  static void awaitInputLine() throws IOException {
    while (System.in.read() > '\n') {
      Thread.onSpinWait();
    }
  }
}
