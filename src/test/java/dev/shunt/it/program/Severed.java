package dev.shunt.it.program;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One end of a connection that the test breaks between two lines of input: {@code PORT PART}. With
 * port 0 it is the server.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The connection is meant to break.
public final class Severed {
  /** Enough that a busy machine cannot keep all of them off the ring. */
  private static final int ROUNDS = 2_000;

  private static final long GRACE_MILLIS = 20;

  private Severed() {}

  public static void main(String[] args) throws Exception {
    int port = Integer.parseInt(args[0]);
    SocketChannel channel = Wire.open(port, ROUNDS);
    switch (args[1]) {
      case "deaf" -> pause();
      case "echo" -> Wire.roundTrips(channel, false, Integer.MAX_VALUE / 2);
      case "receipt" -> awaitReceipt(channel);
      case "writes" -> countWrites(channel);
      case "answers" -> countAnswers(channel);
      default -> throw new IllegalArgumentException(args[1]);
    }
  }

  private static void awaitReceipt(SocketChannel channel) throws Exception {
    channel.write(ByteBuffer.allocate(1));
    channel.shutdownOutput();
    pause();
    try {
      System.out.println("outcome " + channel.read(ByteBuffer.allocate(1)));
    } catch (IOException reset) {
      System.out.println("outcome " + reset.getMessage());
    }
  }

  private static void countWrites(SocketChannel channel) throws Exception {
    pause();
    int count = 0;
    try {
      while (true) {
        count += channel.write(ByteBuffer.allocate(1));
      }
    } catch (IOException brokenPipe) {
      System.out.println("outcome " + count);
    }
  }

  private static void countAnswers(SocketChannel channel) throws Exception {
    AtomicLong answers = new AtomicLong();
    Background.start(
        () -> {
          for (; ; answers.incrementAndGet()) {
            Wire.roundTrips(channel, true, 1);
          }
        });
    pause();
    long before = answers.get();
    Thread.sleep(300);
    System.out.println("outcome " + (answers.get() - before));
  }

  private static void pause() throws Exception {
    System.out.println("warm");
    Wire.awaitInputLine();
    Thread.sleep(GRACE_MILLIS);
  }
}
