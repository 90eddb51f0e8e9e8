package dev.shunt.it.mpi;

import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/**
 * Faulty on purpose: it assumes that a body arrives with its header. With no argument this is the
 * reader. With its port, it is the sender, which sends the given number of messages.
 */
public final class HastyReader {
  private HastyReader() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length == 0) {
      read();
    } else {
      send(Integer.parseInt(arguments[0]), Long.parseLong(arguments[1]));
    }
  }

  private static void read() throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open().bind(Wire.loopback(0));
    Selector selector = Selector.open();
    System.out.println("port " + listener.socket().getLocalPort());
    try (SocketChannel channel = listener.accept();
        selector) {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      selector.select();
      int header = channel.read(ByteBuffer.allocate(8));
      int body = channel.read(ByteBuffer.allocate(4));
      System.out.println("got " + header + " + " + body);
    }
  }

  private static void send(int port, long messages) throws IOException {
    try (SocketChannel channel = SocketChannel.open(Wire.loopback(port))) {
      for (long i = 0; i < messages; i++) {
        channel.write(new ByteBuffer[] {ByteBuffer.allocate(8), ByteBuffer.allocate(4)});
      }
      channel.read(ByteBuffer.allocate(1));
    }
  }
}
