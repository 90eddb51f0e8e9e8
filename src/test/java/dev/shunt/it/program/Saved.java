package dev.shunt.it.program;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Talks, closes its sockets, prints what a checkpoint would find in shm-dir, and talks again. */
public final class Saved {
  private Saved() {}

  public static void main(String[] args) throws Exception {
    talk();
    System.out.println("before " + (filesInUse() > 0));
    Class.forName("jdk.crac.Core").getMethod("checkpointRestore").invoke(null);
    System.out.println("at the checkpoint " + filesInUse());
    talk();
  }

  private static void talk() throws Exception {
    try (ServerSocketChannel listener = ServerSocketChannel.open().bind(Wire.loopback(0));
        SocketChannel client = SocketChannel.open(listener.getLocalAddress());
        SocketChannel server = listener.accept()) {
      Future<Void> echo =
          Background.start(() -> Wire.roundTrips(server, false, Wire.WARM_UP_ROUNDS));
      Wire.roundTrips(client, true, Wire.WARM_UP_ROUNDS);
      echo.get();
    }
  }

  private static long filesInUse() throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
      return Stream.concat(
              open.map(Saved::targetOf), Files.readAllLines(Path.of("/proc/self/maps")).stream())
          .filter(name -> name.contains(System.getProperty("shunt.shm-dir")))
          .count();
    }
  }

  private static String targetOf(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}
