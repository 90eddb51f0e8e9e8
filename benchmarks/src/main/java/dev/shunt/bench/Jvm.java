package dev.shunt.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A measured process, with its output in a file so that nothing here runs while it does. */
final class Jvm implements AutoCloseable {
  private final Duration patience;
  private final String role;
  private final Path log;
  private final Process process;

  /** With {@code patience} to start, or to overrun its plan, before it counts as hung. */
  Jvm(String role, List<String> command, Path directory, Duration patience) throws IOException {
    this.patience = patience;
    this.role = role;
    log = directory.resolve(role + ".log");
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  void awaitFile(Path file) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (Files.notExists(file)) {
      if (process.waitFor(10, TimeUnit.MILLISECONDS) || System.nanoTime() - deadline > 0) {
        throw new IOException("the " + role + " did not start");
      }
    }
  }

  /** Ends the process's input, and waits for it to exit with status 0. */
  void awaitSuccess(Duration planned) throws IOException, InterruptedException {
    process.getOutputStream().close();
    if (!process.waitFor(planned.plus(patience).toMillis(), TimeUnit.MILLISECONDS)) {
      throw new IOException("the " + role + " hung");
    }
    if (process.exitValue() != 0) {
      throw new IOException("the " + role + " exited with status " + process.exitValue());
    }
  }

  /** Everything that the processes started in a directory printed, each line after its role. */
  static List<String> output(Path directory) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path log : files.filter(file -> file.toString().endsWith(".log")).sorted().toList()) {
        String role = log.getFileName().toString().replace(".log", ": ");
        new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
            .lines()
            .forEach(line -> lines.add(role + line));
      }
    }
    return lines;
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
