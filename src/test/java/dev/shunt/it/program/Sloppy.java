package dev.shunt.it.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.concurrent.FutureTask;

/** Clients with one partial-I/O bug each, or none, against an echo server in the same JVM. */
public final class Sloppy {
  public static final String PASSWORD = "hunter22";
  private static final int MESSAGE = 32;

  private Sloppy() {}

  public static void main(String[] arguments) throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Thread server = new Thread(() -> echo(listener), "echo");
      server.setDaemon(true);
      server.start();
      InetSocketAddress address = (InetSocketAddress) listener.getLocalSocketAddress();
      switch (arguments[0]) {
        case "read" -> converse(address, 3000, 1777);
        case "healthy" -> converse(address, 200, -1);
        case "silent" -> {}
        case "write" -> writeOnce(address);
        case "twice" -> readCarelesslyTwice(address);
        case "login" -> logInAgainIfCut(address);
        case "spin" -> spin(address);
        case "merge" -> {
          // Whether one round merges is up to the scheduler.
          for (int round = 0; round < 20; round++) {
            expectOneMessageARead();
          }
        }
        default -> throw new IllegalArgumentException(arguments[0]);
      }
    }
  }

  private static void converse(InetSocketAddress address, int rounds, int carelessRound)
      throws IOException {
    try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
      DataInputStream in = new DataInputStream(socket.getInputStream());
      for (int round = 0; round < rounds; round++) {
        byte[] sent = new byte[MESSAGE];
        Arrays.fill(sent, (byte) (round | 1));
        socket.getOutputStream().write(sent);
        byte[] received = new byte[MESSAGE];
        if (round == carelessRound) {
          readCarelessly(in, received);
        } else {
          in.readFully(received);
        }
        if (!Arrays.equals(sent, received)) {
          throw new IllegalStateException("wrong reply in round " + round);
        }
      }
    }
  }

  /** After a short read it logs in again, and waits for more than will come. */
  private static void logInAgainIfCut(InetSocketAddress address) throws IOException {
    try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
      socket.getOutputStream().write(new byte[MESSAGE]);
      int count = socket.getInputStream().read(new byte[MESSAGE]);
      if (count < MESSAGE) {
        socket.getInputStream().readNBytes(MESSAGE - count);
        socket.getOutputStream().write(("AUTH " + PASSWORD + "\r\n").getBytes(UTF_8));
        socket.getInputStream().readNBytes(MESSAGE);
      }
    }
  }

  private static void readCarelessly(InputStream in, byte[] message) throws IOException {
    in.read(message);
  }

  private static void writeOnce(InetSocketAddress address) throws IOException {
    try (SocketChannel channel = SocketChannel.open(address)) {
      channel.configureBlocking(false);
      channel.write(ByteBuffer.allocate(MESSAGE)); // The careless write.
      channel.configureBlocking(true);
      channel.socket().getInputStream().readNBytes(MESSAGE);
    }
  }

  private static void readCarelesslyTwice(InetSocketAddress address) throws IOException {
    try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
      for (int round = 0; round < 2; round++) {
        socket.getOutputStream().write(new byte[MESSAGE]);
        InputStream in = socket.getInputStream();
        if ((round == 0 ? readGreeting(in) : readFarewell(in)) != MESSAGE) {
          throw new IllegalStateException("short reply in round " + round);
        }
      }
    }
  }

  private static int readGreeting(InputStream in) throws IOException {
    return in.read(new byte[MESSAGE]);
  }

  private static int readFarewell(InputStream in) throws IOException {
    return in.read(new byte[MESSAGE]);
  }

  /** Keeps an interest in writing, with nothing more to write, and succeeds all the same. */
  private static void spin(InetSocketAddress address) throws IOException {
    try (SocketChannel channel = SocketChannel.open(address);
        Selector selector = Selector.open()) {
      channel.write(ByteBuffer.allocate(MESSAGE));
      channel.socket().getInputStream().readNBytes(MESSAGE);
      channel.configureBlocking(false).register(selector, SelectionKey.OP_WRITE);
      for (long start = System.nanoTime(); System.nanoTime() - start < 2_000_000_000L; ) {
        selector.select(key -> {});
      }
    }
  }

  /** Copes with part of a message. The second is sent only once the first has been taken. */
  private static void expectOneMessageARead() throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket socket = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket peer = listener.accept()) {
      InputStream in = socket.getInputStream();
      peer.getOutputStream().write(new byte[MESSAGE]);
      while (in.available() < MESSAGE) {
        Thread.onSpinWait();
      }
      FutureTask<Void> second =
          new FutureTask<>(
              () -> {
                while (in.available() > 0) {
                  Thread.onSpinWait();
                }
                peer.getOutputStream().write(new byte[MESSAGE]);
                return null;
              });
      Thread sender = new Thread(second);
      sender.setDaemon(true);
      sender.start();
      byte[] buffer = new byte[2 * MESSAGE];
      int count = 0;
      while (count < MESSAGE) {
        count += in.read(buffer, count, buffer.length - count);
      }
      if (count > MESSAGE) {
        throw new IllegalStateException("two messages in one read");
      }
    }
  }

  private static void echo(ServerSocket listener) {
    try (Socket socket = listener.accept()) {
      byte[] message = new byte[MESSAGE];
      while (socket.getInputStream().readNBytes(message, 0, MESSAGE) == MESSAGE) {
        socket.getOutputStream().write(message);
      }
    } catch (IOException clientHasGone) {
      // The client reports what went wrong.
    }
  }
}
