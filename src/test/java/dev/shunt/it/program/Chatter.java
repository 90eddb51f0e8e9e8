package dev.shunt.it.program;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Locale;

/**
 * Exchanges numbered messages until it is killed, and exits if one is wrong. Arguments: a {@link
 * Style}, the number of connections, and the port or 0 to listen. Each line on standard input
 * starts or stops threads that keep every core busy.
 */
public final class Chatter {
  public static final int MESSAGE = 64;

  public enum Style {
    BLOCKING,
    TIMED_SOCKET,
    SELECTOR,
    /** The client only writes. */
    STREAM
  }

  private static volatile boolean crowded;

  private final Style style;
  private final SocketChannel channel;
  private final Selector selector = Selector.open();
  private final ByteBuffer message = ByteBuffer.allocate(MESSAGE);

  private Chatter(Style style, SocketChannel channel) throws IOException {
    this.style = style;
    this.channel = channel;
    channel.socket().setSoTimeout(600_000);
    if (style == Style.SELECTOR) {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }
  }

  public static void main(String[] args) throws IOException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          System.err.println(failure);
          Runtime.getRuntime().halt(1);
        });
    Style style = Style.valueOf(args[0].toUpperCase(Locale.ROOT));
    int port = Integer.parseInt(args[2]);
    ServerSocketChannel listener = port == 0 ? Wire.listen() : null;
    for (int left = Integer.parseInt(args[1]); left > 0; left--) {
      Chatter end =
          new Chatter(
              style, port == 0 ? listener.accept() : SocketChannel.open(Wire.loopback(port)));
      new Thread(() -> end.talk(port != 0)).start();
    }
    while (System.in.read() == '\n') {
      crowded = !crowded;
      for (int i = 0; crowded && i < 2 * Runtime.getRuntime().availableProcessors(); i++) {
        new Thread(Chatter::compute).start();
      }
    }
  }

  private static void compute() {
    while (crowded) {
      Thread.onSpinWait();
    }
  }

  private void talk(boolean client) {
    try {
      for (long number = 0; ; number++) {
        if (client == (style == Style.STREAM || number % 2 == 0)) {
          send(number);
        } else {
          expect(number);
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void send(long number) throws IOException {
    message.clear();
    while (message.hasRemaining()) {
      message.putLong(number);
    }
    message.flip();
    while (message.hasRemaining()) {
      channel.write(message);
    }
  }

  private void expect(long number) throws IOException {
    message.clear();
    if (style == Style.TIMED_SOCKET) {
      message.position(channel.socket().getInputStream().readNBytes(message.array(), 0, MESSAGE));
    }
    while (message.hasRemaining()) {
      if (style == Style.SELECTOR) {
        selector.select();
        selector.selectedKeys().clear();
      }
      if (channel.read(message) < 0) {
        throw new IOException("the stream ended at message " + number);
      }
    }
    for (message.flip(); message.hasRemaining(); ) {
      if (message.getLong() != number) {
        throw new IOException("message " + number + " is wrong");
      }
    }
  }
}
