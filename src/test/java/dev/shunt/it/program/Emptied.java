package dev.shunt.it.program;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Talks while every file whose name holds the second argument is emptied, as {@code copytruncate}
 * does it. The first argument is the port, or 0 to serve.
 */
public final class Emptied {
  private Emptied() {}

  public static void main(String[] args) throws Exception {
    int port = Integer.parseInt(args[0]);
    SocketChannel channel = Wire.open(port, Wire.WARM_UP_ROUNDS);
    if (port != 0) {
      System.out.println("emptied " + emptyMappedFiles(args[1]));
    }
    Wire.roundTrips(channel, port != 0, Wire.WARM_UP_ROUNDS);
    channel.close();
    if (port != 0) {
      Talk.bothEnds(Wire.WARM_UP_ROUNDS);
    }
    // An error that was left pending would come now at the latest.
    System.gc();
    System.out.println("unharmed");
  }

  private static int emptyMappedFiles(String part) throws IOException, InterruptedException {
    List<String> files =
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
            .filter(line -> line.contains(" rw-s ") && line.contains(part))
            .map(line -> line.substring(line.indexOf('/')))
            .distinct()
            .toList();
    for (String file : files) {
      // An offer is mapped under the name of its draft.
      String script = "truncate -c -s0 \"$0\" \"${0%/*}\"/offer-*";
      new ProcessBuilder("sh", "-c", script, file).start().waitFor();
    }
    return files.size();
  }
}
