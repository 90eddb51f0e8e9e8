package dev.shunt.it.program;

import static java.io.OutputStream.nullOutputStream;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Rare corners of the JDK's sockets, by name. Both ends are in this JVM. */
public final class Corners {
  private static final int PAGES = 8192;

  /** Enough for a connection with no answers to reach the ring. */
  private static final int ONE_WAY_WRITES = 24;

  private Corners() {}

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "deregister" -> deregisterDuringAWrite();
      case "reset" -> resetDuringAWrite();
      case "truncated" -> writeFromATruncatedFile();
      case "unwritable" -> readIntoATruncatedFile();
      case "urgent" -> sendTwoUrgentBytes();
      case "timed" -> startATimedReadDuringAWrite();
      case "managed" -> installASecurityManager();
      case "interrupt" -> interruptASpinningVirtualThread();
      case "exit" -> exitDuringAClose();
      case "cancel" -> cancelFromAnAction();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  /** The selecting thread closes the descriptor, while the closer still waits for the writer. */
  private static void deregisterDuringAWrite() throws Exception {
    Selector selector = Selector.open();
    ByteBuffer overfilling = ByteBuffer.allocateDirect(1 << 20);
    for (int i = 0; i < 40; i++) {
      Pair pair = Pair.onRing();
      SelectionKey key = pair.writer.configureBlocking(false).register(selector, 0);
      FutureTask<String> write = start(() -> pair.writer.write(overfilling.clear()));
      pair.awaitUnreadBytes();
      key.cancel();
      FutureTask<String> close = start(() -> close(pair.writer));
      while (pair.writer.isOpen()) {
        Thread.onSpinWait();
      }
      Thread.sleep(1);
      selector.selectNow();
      write.get();
      close.get();
      pair.reader.close();
    }
    System.out.println("survived");
  }

  /** Repeated, as only a reset between two of the write's pieces is swallowed. */
  private static void resetDuringAWrite() throws Exception {
    ByteBuffer endless = ByteBuffer.allocateDirect(32 << 20);
    for (int i = 0; i < 20; i++) {
      Pair pair = Pair.onRing();
      FutureTask<String> write = start(() -> pair.writer.write(endless.clear()));
      pair.awaitUnreadBytes();
      pair.reader.close();
      write.get();
      System.out.println(outcome(() -> pair.writer.read(ByteBuffer.allocate(1))));
      System.out.println(outcome(() -> pair.writer.read(ByteBuffer.allocate(1))));
    }
  }

  private static void writeFromATruncatedFile() throws Exception {
    Pair pair = Pair.onRing();
    ByteBuffer mapped = truncatedFile();
    System.out.println(start(() -> pair.writer.write(mapped)).get().replaceAll(".*: ", ""));
    System.out.println("the peer read " + pair.reader.read(ByteBuffer.allocate(PAGES)));
  }

  private static void readIntoATruncatedFile() throws Exception {
    Pair pair = Pair.onRing();
    pair.writer.write(ByteBuffer.allocate(16));
    pair.awaitUnreadBytes();
    ByteBuffer mapped = truncatedFile();
    System.out.println(start(() -> pair.reader.read(mapped)).get().replaceAll(".*: ", ""));
    System.out.println("then " + pair.reader.read(ByteBuffer.allocate(PAGES)));
  }

  private static ByteBuffer truncatedFile() throws IOException {
    Path path = Files.write(Path.of("mapped"), new byte[PAGES]);
    FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
    ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, PAGES);
    file.truncate(0);
    return mapped;
  }

  /** The first joins the stream, as unread bytes lie before it when the second comes. */
  private static void sendTwoUrgentBytes() throws Exception {
    Pair pair = Pair.onRing();
    pair.writer.socket().setTcpNoDelay(true);
    pair.writer.socket().getOutputStream().write("abc".getBytes(US_ASCII));
    pair.writer.socket().sendUrgentData('1');
    pair.writer.socket().sendUrgentData('2');
    pair.writer.socket().getOutputStream().write("xyz".getBytes(US_ASCII));
    pair.writer.shutdownOutput();
    pair.reader.configureBlocking(true);
    System.out.println(new String(pair.reader.socket().getInputStream().readAllBytes(), US_ASCII));
  }

  /** That makes the descriptor non-blocking. */
  private static void startATimedReadDuringAWrite() throws Exception {
    Pair pair = Pair.onRing();
    FutureTask<String> write =
        start(() -> pair.writer.write(ByteBuffer.allocateDirect(32 << 20)) + close(pair.writer));
    pair.awaitUnreadBytes();
    pair.writer.socket().setSoTimeout(60_000);
    Thread reader = new Thread(() -> outcome(() -> pair.writer.socket().getInputStream().read()));
    reader.start();
    while (!Arrays.toString(reader.getStackTrace()).contains("park")) {
      Thread.sleep(1);
    }
    pair.reader.configureBlocking(true);
    System.out.println(pair.reader.socket().getInputStream().transferTo(nullOutputStream()));
    System.out.println(write.get());
  }

  @SuppressWarnings("removal")
  private static void installASecurityManager() throws Exception {
    Path policy =
        Files.writeString(
            Path.of("sockets.policy"),
            "grant { permission java.net.SocketPermission \"127.0.0.1:*\", \"listen,connect,accept\"; };");
    FileChannel file = FileChannel.open(policy);
    Pair paired = Pair.onRing();
    System.setProperty("java.security.policy", policy.toString());
    System.setSecurityManager(new SecurityManager());

    Pair late = Pair.onRing();
    System.out.println(outcome(() -> file.transferTo(0, 1, late.writer)));
    ServerSocketChannel listener = ServerSocketChannel.open().bind(Wire.loopback(0));
    System.out.println(
        outcome(() -> AsynchronousSocketChannel.open().connect(listener.getLocalAddress()).get()));
    System.out.println(outcome(() -> paired.writer.write(ByteBuffer.allocate(1))));
    System.out.println(outcome(() -> close(paired.writer)));
    System.out.println(outcome(() -> close(late.writer)));
  }

  private static void cancelFromAnAction() throws Exception {
    Selector selector = Selector.open();
    for (int i = 0; i < 2; i++) {
      Pair pair = Pair.onRing();
      pair.writer.write(ByteBuffer.allocate(1));
      pair.reader.register(selector, SelectionKey.OP_READ);
    }
    System.out.println(
        outcome(
            () ->
                selector.select(
                    key -> {
                      System.out.println("readable " + key.isReadable());
                      selector.keys().forEach(SelectionKey::cancel);
                    })));
  }

  private static void interruptASpinningVirtualThread() throws Exception {
    Pair pair = Pair.onRing();
    // A reader spins only once an answer has come over TCP while it was listening.
    pair.writer.configureBlocking(false);
    pair.writer.read(ByteBuffer.allocate(1));
    pair.writer.configureBlocking(true);
    pair.reader.write(ByteBuffer.allocate(1));
    pair.writer.read(ByteBuffer.allocate(1));
    pair.writer.write(ByteBuffer.allocate(1));
    FutureTask<Integer> read = new FutureTask<>(() -> pair.writer.read(ByteBuffer.allocate(1)));
    Thread thread =
        (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, read);
    while (!Arrays.toString(thread.getStackTrace()).contains("Spinner")) {
      Thread.sleep(1);
    }
    System.out.println("interrupting");
    thread.interrupt();
    thread.join();
  }

  /** The first line of the log takes long, which holds both closes up. */
  private static void exitDuringAClose() throws Exception {
    Pair pair = Pair.onRing();
    for (SocketChannel end : List.of(pair.writer, pair.reader)) {
      Thread closer = new Thread(() -> outcome(() -> close(end)));
      closer.setDaemon(true);
      closer.start();
      while (closer.isAlive() && !Arrays.toString(closer.getStackTrace()).contains("AgentLog")) {
        Thread.onSpinWait();
      }
    }
  }

  private static String close(SocketChannel channel) throws IOException {
    channel.close();
    return "closed";
  }

  private static FutureTask<String> start(Callable<?> call) {
    FutureTask<String> task =
        new FutureTask<>(() -> outcome(call)) {
          @Override
          protected void setException(Throwable lateFault) {
            set(lateFault.toString());
          }
        };
    new Thread(task).start();
    return task;
  }

  private static String outcome(Callable<?> call) {
    try {
      return String.valueOf(call.call());
    } catch (Exception thrown) {
      return thrown.toString();
    }
  }

  private record Pair(SocketChannel writer, SocketChannel reader) {
    void awaitUnreadBytes() throws IOException {
      while (reader.socket().getInputStream().available() == 0) {
        Thread.onSpinWait();
      }
    }

    /** The reader does not block, and has polled enough for the next write to use the ring. */
    static Pair onRing() throws IOException {
      try (ServerSocketChannel listener = ServerSocketChannel.open().bind(Wire.loopback(0))) {
        Pair pair = new Pair(SocketChannel.open(listener.getLocalAddress()), listener.accept());
        pair.reader.configureBlocking(false);
        for (int i = 0; i < ONE_WAY_WRITES; i++) {
          pair.writer.write(ByteBuffer.allocate(1));
          while (pair.reader.read(ByteBuffer.allocate(1)) == 0) {
            Thread.onSpinWait();
          }
          for (int poll = 0; poll < 8; poll++) {
            pair.reader.read(ByteBuffer.allocate(1));
          }
        }
        return pair;
      }
    }
  }
}
