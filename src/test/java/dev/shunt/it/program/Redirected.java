package dev.shunt.it.program;

import dev.shunt.it.scenario.Payload;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import jdk.net.ExtendedSocketOptions;

/** Uses an echo server's port in each way that the JDK has, and prints what a program could see. */
public final class Redirected {
  private static final int SIZE = 50_000;

  private final InetSocketAddress server;

  private Redirected(int port) {
    server = Wire.loopback(port);
  }

  public static void main(String[] args) throws Exception {
    Redirected client = new Redirected(Integer.parseInt(args[0]));
    client.socket();
    if (args.length > 1) {
      return;
    }
    client.selected();
    client.asynchronous();
    client.closedWhileReading();
    int before = descriptors();
    for (int i = 0; i < 20; i++) {
      SocketChannel.open(client.server).close();
    }
    System.out.println("leaked " + Math.max(0, descriptors() - before));
  }

  private void socket() throws IOException {
    try (Socket socket = new Socket()) {
      socket.setKeepAlive(true);
      socket.connect(server, 5000);
      socket.setTcpNoDelay(true);
      socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 77);
      System.out.println(
          socket.getLocalAddress()
              + " "
              + (socket.getLocalPort() > 0)
              + " "
              + socket.getRemoteSocketAddress());
      System.out.println(
          socket.getKeepAlive()
              + " "
              + socket.getTcpNoDelay()
              + " "
              + socket.getOption(ExtendedSocketOptions.TCP_KEEPIDLE));
      socket.setSoTimeout(20);
      try {
        System.out.println(socket.getInputStream().read());
      } catch (SocketTimeoutException expected) {
        System.out.println(expected);
      }
      socket.setSoTimeout(0);
      socket.getOutputStream().write(Payload.bytes(SIZE));
      socket.shutdownOutput();
      System.out.println(Payload.check(socket.getInputStream().readAllBytes(), SIZE));
    }
  }

  /** The kernel's selector already has the socket when it connects. */
  private void selected() throws IOException {
    try (Selector selector = Selector.open();
        SocketChannel channel = SocketChannel.open().bind(Wire.loopback(0))) {
      Object bound = channel.getLocalAddress();
      SelectionKey key =
          channel.configureBlocking(false).register(selector, SelectionKey.OP_CONNECT);
      selector.selectNow();
      selector.selectedKeys().clear();
      System.out.println("at once " + channel.connect(server));
      selector.select();
      System.out.println(
          key.isConnectable()
              + " "
              + channel.finishConnect()
              + " "
              + bound.equals(channel.getLocalAddress()));
      key.interestOps(SelectionKey.OP_READ);
      selector.selectedKeys().clear();
      System.out.println("ready " + selector.selectNow());
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      channel.write(new ByteBuffer[] {ByteBuffer.allocate(1), ByteBuffer.allocate(1)});
      System.out.println(
          "ready " + selector.select() + " " + (channel.read(ByteBuffer.allocate(2)) > 0));
    }
  }

  private void asynchronous() throws Exception {
    try (AsynchronousSocketChannel channel = AsynchronousSocketChannel.open()) {
      channel.connect(server).get();
      channel.write(ByteBuffer.allocate(1)).get();
      System.out.println(
          ((InetSocketAddress) channel.getLocalAddress()).getAddress()
              + " "
              + channel.read(ByteBuffer.allocate(1)).get());
    }
  }

  private void closedWhileReading() throws Exception {
    FutureTask<Integer> read;
    try (Socket socket = new Socket(server.getAddress(), server.getPort())) {
      read = new FutureTask<>(socket.getInputStream()::read);
      new Thread(read).start();
      Thread.sleep(50);
    }
    try {
      System.out.println(read.get());
    } catch (ExecutionException closed) {
      System.out.println(closed.getCause().getClass());
    }
  }

  private static int descriptors() {
    return new File("/proc/self/fd").list().length;
  }
}
