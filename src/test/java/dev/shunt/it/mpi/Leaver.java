package dev.shunt.it.mpi;

import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CountDownLatch;

/**
 * Ends connections in mid-traffic. With no argument this is the echo server. The client takes its
 * port, and {@code exit}, {@code hook} or {@code close}. Both check every byte.
 */
public final class Leaver {
  static final int CLOSES = 20;
  private static final int ROUNDS = 20;

  /** A whole number of the pattern's periods. */
  private static final int BLOCK = 251 * 256;

  private Leaver() {}

  public static void main(String[] arguments) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    if (arguments.length == 0) {
      serve();
      return;
    }
    int port = Integer.parseInt(arguments[0]);
    switch (arguments[1]) {
      case "exit" -> {
        startTraffic(dial(port));
        System.exit(0);
      }
      case "hook" -> {
        SocketChannel old = dial(port);
        roundTrips(old, ROUNDS);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> sayGoodbye(old, port)));
        System.exit(0);
      }
      default -> {
        for (int i = 0; i < CLOSES; i++) {
          SocketChannel channel = dial(port);
          Thread traffic = startTraffic(channel);
          channel.close();
          traffic.join();
        }
      }
    }
  }

  /** Serves one connection at a time, until it is killed. */
  private static void serve() throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open().bind(Wire.loopback(0));
    System.out.println("port " + listener.socket().getLocalPort());
    ByteBuffer buffer = ByteBuffer.allocateDirect(BLOCK);
    for (int served = 1; ; served++) {
      long offset = 0;
      try (SocketChannel channel = listener.accept()) {
        while (channel.read(buffer.clear()) >= 0) {
          check(buffer.flip(), offset);
          offset += channel.write(buffer);
        }
      } catch (IOException reset) {
        // Leaving with bytes unread resets, on TCP too.
      }
      System.out.println("ended " + served + ": " + offset);
    }
  }

  private static SocketChannel dial(int port) throws IOException {
    return SocketChannel.open(Wire.loopback(port));
  }

  /** Returns once the connection is warm. The thread goes on until the channel fails. */
  private static Thread startTraffic(SocketChannel channel) throws InterruptedException {
    CountDownLatch warm = new CountDownLatch(1);
    Thread traffic =
        new Thread(
            () -> {
              try {
                roundTrips(channel, ROUNDS);
                warm.countDown();
                roundTrips(channel, Integer.MAX_VALUE);
              } catch (IOException e) {
                if (channel.isOpen()) {
                  throw new UncheckedIOException(e);
                }
              }
            });
    traffic.start();
    warm.await();
    return traffic;
  }

  /** Uses an old connection and a new one. */
  private static void sayGoodbye(SocketChannel old, int port) {
    try {
      try (old) {
        roundTrips(old, ROUNDS);
      }
      try (SocketChannel fresh = dial(port)) {
        roundTrips(fresh, ROUNDS);
      }
      System.out.println("goodbye");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void roundTrips(SocketChannel channel, int rounds) throws IOException {
    ByteBuffer block = ByteBuffer.allocateDirect(BLOCK);
    ByteBuffer echo = ByteBuffer.allocateDirect(BLOCK);
    for (int i = 0; i < BLOCK; i++) {
      block.put((byte) (i % 251));
    }
    for (int round = 0; round < rounds; round++) {
      channel.write(block.clear());
      for (echo.clear(); echo.hasRemaining(); ) {
        if (channel.read(echo) < 0) {
          throw new IOException("the server left");
        }
      }
      if (!echo.flip().equals(block.clear())) {
        throw new AssertionError("a wrong echo in round " + round);
      }
    }
  }

  private static void check(ByteBuffer bytes, long offset) {
    for (int i = 0; i < bytes.limit(); i++) {
      if (bytes.get(i) != (byte) ((offset + i) % 251)) {
        throw new AssertionError("a wrong byte at offset " + (offset + i));
      }
    }
  }
}
