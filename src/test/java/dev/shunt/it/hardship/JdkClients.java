package dev.shunt.it.hardship;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** The JDK's ways to use a socket. */
final class JdkClients {
  private JdkClients() {}

  static final class OnSocket extends Client {
    private final Socket socket = new Socket();

    @Override
    void connect(InetSocketAddress address) throws IOException {
      socket.connect(address, 600_000);
      socket.setSoTimeout(600_000);
      listen(Inbox.Source.of(socket));
    }

    @Override
    void write(byte[] bytes) throws IOException {
      socket.getOutputStream().write(bytes);
    }

    @Override
    void shutdownOutput() throws IOException {
      socket.shutdownOutput();
    }

    @Override
    void close() throws IOException {
      socket.close();
    }
  }

  static final class OnChannel extends Client {
    private final SocketChannel channel = SocketChannel.open();
    private final Selector input = Selector.open();
    private final Selector output = Selector.open();

    OnChannel(boolean blocking) throws IOException {
      channel.configureBlocking(blocking);
    }

    @Override
    void connect(InetSocketAddress address) throws IOException {
      for (boolean connected = channel.connect(address); !connected; ) {
        await(output, SelectionKey.OP_CONNECT);
        connected = progressed(channel.finishConnect() ? 1 : 0) > 0;
      }
      listen(
          into -> {
            await(input, SelectionKey.OP_READ);
            return (int) progressed(channel.read(into));
          });
    }

    @Override
    void write(byte[] array) throws IOException {
      ByteBuffer bytes = ByteBuffer.wrap(array);
      for (channel.write(bytes); bytes.hasRemaining(); progressed(channel.write(bytes))) {
        await(output, SelectionKey.OP_WRITE);
      }
    }

    @Override
    void send(Path path) throws IOException {
      try (FileChannel file = FileChannel.open(path)) {
        for (long done = 0; done < file.size(); ) {
          await(output, SelectionKey.OP_WRITE);
          done += progressed(file.transferTo(done, file.size() - done, channel));
        }
      }
    }

    @Override
    void shutdownOutput() throws IOException {
      channel.shutdownOutput();
    }

    @Override
    void close() throws IOException {
      input.close();
      output.close();
      channel.close();
    }

    private void await(Selector selector, int operation) throws IOException {
      if (!channel.isBlocking()) {
        channel.register(selector, operation);
        selector.select(key -> {});
      }
    }

    private long progressed(long count) {
      if (count == 0) {
        wokeForNothing();
      }
      return count;
    }
  }

  static final class Asynchronous extends Client {
    private final AsynchronousSocketChannel channel = AsynchronousSocketChannel.open();

    Asynchronous() throws IOException {}

    @Override
    void connect(InetSocketAddress address) throws Exception {
      channel.connect(address).get();
      listen(into -> channel.read(into).get());
    }

    @Override
    void write(byte[] array) throws Exception {
      ByteBuffer bytes = ByteBuffer.wrap(array);
      while (bytes.hasRemaining()) {
        channel.write(bytes).get();
      }
    }

    @Override
    void shutdownOutput() throws IOException {
      channel.shutdownOutput();
    }

    @Override
    void close() throws IOException {
      channel.close();
    }
  }
}
