package dev.shunt.cli.explain;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.explain.Words;
import dev.shunt.analysis.model.Trace;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.launch.AgentSettings;
import dev.shunt.cli.launch.Attachment;
import dev.shunt.core.options.Option;
import dev.shunt.core.text.Text;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records running JVMs for a moment, in a temporary folder. */
final class Glimpse implements Closeable {
  private final Terminal terminal;
  private final Duration duration;
  private final boolean plaintext;
  private @Nullable Path folder;
  private boolean metJvm;

  Glimpse(Terminal terminal, Duration duration, boolean plaintext) {
    this.plaintext = plaintext;
    this.terminal = terminal;
    this.duration = duration;
  }

  /**
   * A number that names no file is a process id. A JVM that is recording has its own trace read.
   */
  List<Path> tracesOf(List<Path> targets) throws IOException, InterruptedException {
    List<Path> traces = new ArrayList<>();
    List<Attachment> watched = new ArrayList<>();
    for (Path target : targets) {
      String pid = target.toString().strip();
      if (Files.exists(target) || !pid.matches("\\d{1,18}")) {
        traces.add(target);
        continue;
      }
      Attachment jvm = new Attachment(Long.parseLong(pid));
      metJvm = true;
      Path own = jvm.recording();
      if (own != null) {
        terminal.tell("JVM " + pid + " is recording to " + own.getParent());
        traces.add(own.getParent());
        if (plaintext) {
          terminal.warn("--plaintext does not change a recording that has begun");
        }
      } else {
        traces.add(start(jvm));
        watched.add(jvm);
        terminal.tell("watching JVM " + pid + " for " + Words.span(duration.toNanos()));
      }
    }
    for (Attachment jvm : watched) {
      jvm.awaitEnd(duration);
    }
    if (plaintext && !metJvm) {
      throw new Trouble(
          "--plaintext needs a PID; to have it in a trace, record with plaintext=true");
    }
    return traces;
  }

  boolean hasMetJvm() {
    return metJvm;
  }

  @Override
  public synchronized void close() throws IOException {
    if (folder != null) {
      for (Path file : Trace.filesIn(folder)) {
        Files.deleteIfExists(file);
      }
      Files.deleteIfExists(folder);
    }
  }

  /** The agent keeps the time, so it stops even if this command is killed. */
  private synchronized Path start(Attachment jvm) throws IOException {
    if (folder == null) {
      folder = Files.createTempDirectory("shunt-explain-");
      Runtime.getRuntime().addShutdownHook(new Thread(this::closeOnSignal));
    }
    List<String> settings = new ArrayList<>(List.of("trace-for=" + duration.toNanos() + "ns"));
    if (!System.getenv().containsKey(Option.variableOf("payload"))) {
      // Requests are decoded only as far as their connection's payload is stored.
      settings.add("payload=64m");
    }
    if (plaintext) {
      settings.add("plaintext=true");
    }
    jvm.start(AgentSettings.parse(settings, System.getenv()).with("trace", folder.toString()));
    return folder;
  }

  private void closeOnSignal() {
    try {
      close();
    } catch (IOException failure) {
      terminal.warn("cannot remove " + folder + ": " + Text.causeOf(failure));
    }
  }
}
