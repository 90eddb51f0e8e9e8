package dev.shunt.it.program;

import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.FutureTask;

/** One connection deadlocks. Another then talks at length, and this prints {@code talked}. */
public final class Hindered {
  private Hindered() {}

  public static void main(String[] args) throws Exception {
    ServerSocketChannel listener = ServerSocketChannel.open().bind(Wire.loopback(0));
    SocketChannel client = SocketChannel.open(listener.getLocalAddress());
    SocketChannel server = listener.accept();
    new Thread(new FutureTask<>(() -> server.read(ByteBuffer.allocate(1))), "server").start();
    new Thread(new FutureTask<>(Hindered::talk), "talker").start();
    client.read(ByteBuffer.allocate(1));
  }

  private static Void talk() throws Exception {
    try (SocketChannel kept = Talk.bothEnds(30_000)) {
      System.out.println("talked");
      Wire.awaitInputLine();
    }
    return null;
  }
}
