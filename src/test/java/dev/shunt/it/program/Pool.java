package dev.shunt.it.program;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/** Opens many connections, makes each busy in turn, and keeps them all. It serves on port 0. */
public final class Pool {
  public static final int CONNECTIONS = 400;

  private Pool() {}

  public static void main(String[] args) throws IOException {
    int port = Integer.parseInt(args[0]);
    ServerSocketChannel listener = port == 0 ? Wire.listen() : null;
    List<SocketChannel> pool = new ArrayList<>();
    while (pool.size() < CONNECTIONS) {
      pool.add(port == 0 ? listener.accept() : SocketChannel.open(Wire.loopback(port)));
      Wire.roundTrips(pool.get(pool.size() - 1), port != 0, Wire.WARM_UP_ROUNDS);
    }
  }
}
