package dev.shunt.it.program;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/**
 * One connection after another, each of 100 round trips. It serves if the port is 0. With a second
 * argument, the server first leaks a socket whose client is gone.
 */
public final class KeepAlive {
  public static final int CONNECTIONS = 50;

  private KeepAlive() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    int port = Integer.parseInt(args[0]);
    ServerSocketChannel listener = port == 0 ? Wire.listen() : null;
    if (args.length > 1 && port == 0) {
      listener.accept();
    } else if (args.length > 1) {
      SocketChannel.open(Wire.loopback(port)).close();
      Thread.sleep(1500);
    }
    for (int i = 0; i < CONNECTIONS; i++) {
      try (SocketChannel channel =
          port == 0 ? listener.accept() : SocketChannel.open(Wire.loopback(port))) {
        Wire.roundTrips(channel, port != 0, 100);
      }
    }
  }
}
