package dev.shunt.bench.work;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** How the client finds the server: on loopback, through a file holding its port and pid. */
public final class Rendezvous {
  public static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private static final int BACKLOG = 128;
  private static final String REDIRECT_FILE = "redirect";

  private Rendezvous() {}

  public static void announce(Plan plan, int port) throws IOException {
    Path draft = plan.directory().resolve("server.draft");
    Files.write(
        draft, List.of(Integer.toString(port), Long.toString(ProcessHandle.current().pid())));
    Files.move(draft, plan.serverFile(), StandardCopyOption.ATOMIC_MOVE);
  }

  /** For a server that is no JVM and has a Unix socket too, to which the adapter is then sent. */
  public static void announce(Plan plan, int port, Path unixSocket) throws IOException {
    Files.writeString(plan.directory().resolve(REDIRECT_FILE), port + ":" + unixSocket);
    announce(plan, port);
  }

  /** Empty until such a server has announced itself. */
  public static Optional<String> redirectRule(Path directory) throws IOException {
    Path file = directory.resolve(REDIRECT_FILE);
    return Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
  }

  /** Blocks a server until the client has exited, which ends the server's standard input. */
  public static void awaitClientExit() throws IOException {
    System.in.transferTo(OutputStream.nullOutputStream());
  }

  public static InetSocketAddress serverAddress(Plan plan) throws IOException {
    int port = Integer.parseInt(Files.readAllLines(plan.serverFile()).get(0));
    return new InetSocketAddress(ANY_PORT.getAddress(), port);
  }

  /** The client's, which calls this, and the server's. */
  static List<Long> bothPids(Plan plan) throws IOException {
    return List.of(
        ProcessHandle.current().pid(),
        Long.parseLong(Files.readAllLines(plan.serverFile()).get(1)));
  }

  /** The process that started this one ends it if the file never comes. */
  static void awaitFile(Path file) {
    while (Files.notExists(file)) {
      LockSupport.parkNanos(2_000_000);
    }
  }

  static ServerSocketChannel listen(Plan plan) throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open().bind(ANY_PORT, BACKLOG);
    announce(plan, listener.socket().getLocalPort());
    return listener;
  }

  static SocketChannel accept(Plan plan) throws IOException {
    try (ServerSocketChannel listener = listen(plan)) {
      return accept(listener);
    }
  }

  static SocketChannel accept(ServerSocketChannel listener) throws IOException {
    return listener.accept().setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  static SocketChannel connect(Plan plan) throws IOException {
    return connect(serverAddress(plan));
  }

  static SocketChannel connect(InetSocketAddress server) throws IOException {
    return SocketChannel.open(server).setOption(StandardSocketOptions.TCP_NODELAY, true);
  }
}
