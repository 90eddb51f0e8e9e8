package dev.shunt.cli.shake;

import dev.shunt.analysis.Trouble;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A temporary folder and the run in progress. Neither outlives this JVM, even after Ctrl-C. */
final class Workspace implements Closeable {
  /** Work that must not overlap the clean-up. */
  @FunctionalInterface
  interface Step<T> {
    T run() throws IOException;
  }

  private final Path folder = Files.createTempDirectory("shunt-shake-").toAbsolutePath();
  private @Nullable Runnable stopRun;
  private boolean closed;

  Workspace() throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::closeAtExit));
  }

  Path resolve(String name) {
    return folder.resolve(name);
  }

  /** Text that is in the environment of every process that a run starts, and of no other. */
  String mark() {
    return folder.getFileName() + "/";
  }

  synchronized <T> T whileOpen(Step<T> step) throws IOException {
    if (closed) {
      throw new Trouble("interrupted");
    }
    return step.run();
  }

  synchronized void onClose(@Nullable Runnable stopRun) {
    this.stopRun = stopRun;
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    if (stopRun != null) {
      stopRun.run();
      stopRun = null;
    }
    delete(folder);
  }

  static void delete(Path tree) throws IOException {
    if (Files.exists(tree)) {
      try (Stream<Path> all = Files.walk(tree)) {
        for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(path);
        }
      }
    }
  }

  private void closeAtExit() {
    try {
      close();
    } catch (IOException failure) {
      System.err.println("shunt: cannot remove " + folder + ": " + failure);
    }
  }
}
