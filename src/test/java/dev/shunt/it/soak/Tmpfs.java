package dev.shunt.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A tmpfs in a private mount namespace, which lasts as long as a process that ends with ours. */
final class Tmpfs implements AutoCloseable {
  private static final int PAGE = 4096;

  /** The mount, as seen from outside the namespace. */
  final Path root;

  private final Process holder;

  /** Skips the test, with the reason, if this user may not. */
  Tmpfs(Path mountPoint, String size) throws IOException {
    String script = "mount -t tmpfs -o size=" + size + " tmpfs \"$0\" && echo ready && exec cat";
    holder =
        new ProcessBuilder(
                "env", "unshare", "--map-root-user", "--mount", "sh", "-c", script, "" + mountPoint)
            .redirectErrorStream(true)
            .start();
    String said = holder.inputReader(UTF_8).readLine();
    assumeTrue("ready".equals(said), "cannot mount a tmpfs in a private namespace: " + said);
    root = Path.of("/proc/" + holder.pid() + "/root" + mountPoint);
  }

  /** The start of a command that runs inside. */
  List<String> enter() {
    return List.of(
        "nsenter", "--target=" + holder.pid(), "--user", "--mount", "--preserve-credentials");
  }

  long freeBytes() {
    return root.toFile().getUsableSpace();
  }

  /** Takes every free page. */
  void fill() throws IOException {
    try (OutputStream filler = new FileOutputStream(filler().toFile(), true)) {
      byte[] pages = new byte[16 * PAGE];
      try {
        while (true) {
          filler.write(pages);
        }
      } catch (IOException full) {
        // As intended.
      }
    }
  }

  void empty() throws IOException {
    Files.delete(filler());
  }

  private Path filler() {
    return root.resolve("filler");
  }

  @Override
  public void close() {
    holder.destroyForcibly().onExit().join();
  }
}
