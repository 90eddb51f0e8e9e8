package dev.shunt.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A forked JVM. Every wait has a deadline, and fails with the JVM's output and thread dump. */
public final class Jvm {
  private static final Duration DUMP_LIMIT = Duration.ofSeconds(5);

  private final String command;
  private final Process process;
  private final Output stdout;
  private final Output stderr;
  private Duration deadline = Duration.ofSeconds(60);

  Jvm(ProcessBuilder builder) throws IOException {
    command = String.join(" ", builder.command());
    process = builder.start();
    stdout = new Output(process.inputReader(UTF_8));
    stderr = new Output(process.errorReader(UTF_8));
  }

  /** Sets the limit of each later wait. */
  public Jvm deadline(Duration limit) {
    deadline = limit;
    return this;
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public List<String> stdout() {
    return stdout.lines();
  }

  public List<String> stderr() {
    return stderr.lines();
  }

  /** What {@code log=info} has reported on standard error so far. */
  public List<ConnectionReport> connections() {
    return ConnectionReport.parse(stderr());
  }

  public List<String> warnings() {
    return stderr().stream().filter(line -> line.startsWith("shunt WARN ")).toList();
  }

  /** Writes a line to standard input. */
  public void send(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Waits for a line of standard output with this prefix, and returns the rest of it. */
  public String awaitLine(String prefix) throws InterruptedException {
    Optional<String> line = stdout.await(prefix, deadline);
    if (line.isEmpty()) {
      throw failure("never printed '" + prefix + "'");
    }
    return line.get().substring(prefix.length());
  }

  /** Waits for a text anywhere in either output. */
  public void awaitLog(String text) throws InterruptedException {
    for (Instant limit = Instant.now().plus(deadline);
        !(stdout() + "" + stderr()).contains(text);
        Thread.sleep(10)) {
      if (!isAlive() || Instant.now().isAfter(limit)) {
        throw failure("never logged '" + text + "'");
      }
    }
  }

  /** Waits for the exit and the last of the output, and returns the status. */
  public int awaitExit() throws InterruptedException {
    if (!process.waitFor(deadline.toMillis(), TimeUnit.MILLISECONDS)) {
      throw failure("did not exit within " + deadline.toSeconds() + " s");
    }
    stdout.awaitEnd(deadline);
    stderr.awaitEnd(deadline);
    return process.exitValue();
  }

  public Jvm awaitSuccess() throws InterruptedException {
    int status = awaitExit();
    if (status != 0) {
      throw failure("exited with status " + status);
    }
    return this;
  }

  /** Requires exit status 2, and one line on standard error that holds the cause. */
  public void awaitRefusal(String cause) throws InterruptedException {
    if (awaitExit() != 2 || stderr().size() != 1 || !stderr().get(0).contains(cause)) {
      throw failure("did not refuse with '" + cause + "'");
    }
  }

  /** Sends a signal by its name, such as {@code CONT}. */
  public void signal(String name) throws IOException, InterruptedException {
    int status = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start().waitFor();
    if (status != 0) {
      throw failure("could not be sent " + name);
    }
  }

  /** Sends SIGSTOP, and waits until every thread has stopped. */
  public void stop() throws IOException, InterruptedException {
    signal("STOP");
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid() + "/task"))) {
      for (Path thread : threads.toList()) {
        while (!hasStopped(thread)) {
          Thread.sleep(1);
        }
      }
    }
  }

  private static boolean hasStopped(Path thread) {
    try {
      return Files.readString(thread.resolve("stat")).contains(") T ");
    } catch (IOException ended) {
      return true;
    }
  }

  /** Sends SIGKILL to this process and its descendants, and waits until it is gone. */
  public void kill() {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      // Through the handle, since Process.destroyForcibly also discards unread output.
      process.toHandle().destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      process.onExit().join();
    }
  }

  private AssertionError failure(String what) throws InterruptedException {
    if (process.isAlive()) {
      dumpThreads();
      kill();
    }
    stdout.awaitEnd(DUMP_LIMIT);
    stderr.awaitEnd(DUMP_LIMIT);
    return new AssertionError("The JVM " + what + ": " + this);
  }

  private void dumpThreads() throws InterruptedException {
    try {
      new ProcessBuilder("sh", "-c", "kill -QUIT " + pid()).start().waitFor();
      stdout.await("JNI global refs", DUMP_LIMIT);
    } catch (IOException e) {
      System.err.println("No thread dump of " + pid() + ": " + e);
    }
  }

  @Override
  public String toString() {
    return String.join(
        "\n",
        command,
        "--- stdout",
        String.join("\n", stdout()),
        "--- stderr",
        String.join("\n", stderr()));
  }
}
