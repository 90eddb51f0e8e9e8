package dev.shunt.it.program;

import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Makes checked round trips, then prints {@code talked}. Arguments: {@code ROUNDS CONNECTIONS} for
 * both ends in this JVM, and a third, the port or 0 to listen, for one end. Connections stay open.
 */
public final class Talk {
  private Talk() {}

  public static void main(String[] args) throws Exception {
    int rounds = Integer.parseInt(args[0]);
    for (int left = Integer.parseInt(args[1]); left > 0; left--) {
      if (args.length > 2) {
        Wire.open(Integer.parseInt(args[2]), rounds);
      } else {
        bothEnds(rounds);
      }
    }
    System.out.println("talked");
  }

  static SocketChannel bothEnds(int rounds) throws Exception {
    try (ServerSocketChannel listener = ServerSocketChannel.open().bind(Wire.loopback(0))) {
      // Not the task's result: a thread that has ended keeps its task reachable for a moment.
      AtomicReference<SocketChannel> opened = new AtomicReference<>();
      FutureTask<Void> client =
          new FutureTask<>(
              () -> {
                opened.set(Wire.open(listener.socket().getLocalPort(), rounds));
                return null;
              });
      new Thread(client).start();
      Wire.roundTrips(listener.accept(), false, rounds);
      client.get();
      return opened.getAndSet(null);
    }
  }
}
