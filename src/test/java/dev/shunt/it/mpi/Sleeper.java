package dev.shunt.it.mpi;

import dev.shunt.it.program.Wire;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;

/** Keeps a selector busy, waits until it sleeps on the descriptor, and then sends it 7 bytes. */
public final class Sleeper {
  static final int LAST_MESSAGE = 7;

  private Sleeper() {}

  public static void main(String[] arguments) throws Exception {
    ServerSocketChannel listener = ServerSocketChannel.open().bind(Wire.loopback(0));
    try (SocketChannel near = SocketChannel.open(listener.getLocalAddress());
        SocketChannel far = listener.accept()) {
      CompletableFuture<Path> task = new CompletableFuture<>();
      FutureTask<Integer> echo =
          new FutureTask<>(
              () -> {
                task.complete(Path.of("/proc/thread-self").toRealPath());
                return echoSingleBytes(far);
              });
      new Thread(echo).start();
      for (int round = 0; round < 200; round++) {
        near.write(ByteBuffer.allocate(1));
        near.read(ByteBuffer.allocate(1));
      }
      while (!sleepsInEpoll(task.get())) {
        Thread.sleep(1);
      }
      near.write(ByteBuffer.allocate(LAST_MESSAGE));
      System.out.println("woke for " + echo.get());
    }
  }

  private static int echoSingleBytes(SocketChannel channel) throws Exception {
    try (Selector selector = Selector.open()) {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      while (true) {
        selector.select(key -> {});
        ByteBuffer message = ByteBuffer.allocate(LAST_MESSAGE);
        if (channel.read(message) > 1) {
          return message.position();
        }
        channel.write(message.flip());
      }
    }
  }

  /** The file gives a blocked call's number and arguments. Epoll's fourth is -1: no timeout. */
  private static boolean sleepsInEpoll(Path task) throws Exception {
    return Files.readString(task.resolve("syscall")).matches("(?s)(232|22)( \\S+){3} 0xf{8,} .*");
  }
}
