package dev.shunt.it.program;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.FutureTask;

/**
 * One end of a connection that makes a few round trips, prints {@code ready}, and then follows a
 * script such as {@code send+read}. Arguments: the port to dial or 0, and the script.
 */
public final class Blunder {
  private static final int ROUNDS = 5;
  private static final int FLOOD = 32 << 20;

  private final SocketChannel channel;

  private Blunder(SocketChannel channel) throws IOException {
    this.channel = channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  public static void main(String[] args) throws Exception {
    String[] steps = args[1].split("\\+", -1);
    FutureTask<Void> script =
        new FutureTask<>(
            () -> {
              Blunder end = new Blunder(Wire.open(Integer.parseInt(args[0]), ROUNDS));
              System.out.println("ready");
              for (String step : steps) {
                end.take(step);
                System.out.println("did " + step);
              }
              return null;
            });
    if (Arrays.asList(steps).contains("virtual")) {
      Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, script);
    } else {
      script.run();
    }
    script.get();
  }

  private void take(String step) throws Exception {
    switch (step) {
      case "virtual" -> {}
      case "pause" -> Wire.awaitInputLine();
      case "send" -> channel.write(ByteBuffer.allocate(Wire.MESSAGE));
      case "header" -> channel.write(ByteBuffer.allocate(8));
      case "flood" -> channel.write(ByteBuffer.allocate(FLOOD));
      case "h2-preface" -> channel.write(US_ASCII.encode("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"));
      case "h2-get" -> frame(1, 5, 1, HexFormat.of().parseHex("828684"));
      case "h2-ping" -> frame(6, 0, 0, new byte[8]);
      case "h2-goodbye" -> frame(7, 0, 0, new byte[8]);
      case "h2-long-goodbye" -> frame(7, 0, 0, new byte[1000]);
      case "read-all" -> channel.read(ByteBuffer.allocate(1 << 16));
      case "read" -> channel.read(ByteBuffer.allocate(Wire.MESSAGE));
      case "timed-read" -> timedRead(60_000);
      case "brief-read" -> timedRead(700);
      case "retry-read" -> {
        while (!timedRead(20)) {
          Thread.onSpinWait();
        }
      }
      case "reader-thread" -> new Thread(new FutureTask<>(this::drain), "reader").start();
      case "drain" -> drain();
      case "ask-on" -> Wire.roundTrips(channel, true, Integer.MAX_VALUE / 2);
      case "answer-on" -> Wire.roundTrips(channel, false, Integer.MAX_VALUE / 2);
      case "unblock" -> channel.configureBlocking(false);
      case "linger" -> channel.setOption(StandardSocketOptions.SO_LINGER, 0);
      case "close" -> channel.close();
      case "select-read" -> loop(OP_READ, false);
      case "select-write" -> loop(OP_WRITE, false);
      case "poll-read" -> loop(OP_READ, true);
      case "select-nothing" -> register(0).selector().select();
      case "select-idly" -> {
        Selector selector = register(OP_READ | OP_WRITE).selector();
        while (selector.isOpen()) {
          selector.select(key -> {});
        }
      }
      case "select-late" -> {
        SelectionKey key = register(0);
        new Thread(new FutureTask<>(() -> key.selector().select()), "selector").start();
        Wire.awaitInputLine();
        key.interestOps(OP_READ);
      }
      default -> throw new IllegalArgumentException(step);
    }
  }

  private void frame(int type, int flags, int stream, byte[] body) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(9 + body.length).putInt(body.length << 8 | type);
    channel.write(frame.put((byte) flags).putInt(stream).put(body).flip());
  }

  private Void drain() throws IOException {
    channel.socket().getInputStream().transferTo(OutputStream.nullOutputStream());
    return null;
  }

  private boolean timedRead(int millis) throws IOException {
    channel.socket().setSoTimeout(millis);
    try {
      channel.socket().getInputStream().read();
      return true;
    } catch (SocketTimeoutException nothingYet) {
      return false;
    }
  }

  private SelectionKey register(int interests) throws IOException {
    return channel.configureBlocking(false).register(Selector.open(), interests);
  }

  /** It overlooks the end of the stream. */
  private void loop(int interest, boolean polls) throws IOException {
    Selector selector = register(interest).selector();
    ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
    while (selector.isOpen()) {
      if ((polls ? selector.selectNow() : selector.select()) > 0) {
        selector.selectedKeys().clear();
        var unused =
            interest == OP_READ ? channel.read(buffer.clear()) : channel.write(buffer.clear());
      }
    }
  }
}
