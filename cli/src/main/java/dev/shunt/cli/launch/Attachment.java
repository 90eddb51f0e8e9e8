package dev.shunt.cli.launch;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Trace;
import dev.shunt.core.options.Options;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jspecify.annotations.Nullable;

/** Starts and stops the recording of a running JVM. */
public final class Attachment {
  private static final long POLL_MILLIS = 50;

  /** How much later than it was told to the agent may stop. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  private final long pid;
  private final TargetJvm target;

  public Attachment(long pid) throws IOException {
    this.pid = pid;
    this.target = new TargetJvm(pid);
  }

  /** The file to which the JVM records, if any. */
  public @Nullable Path recording() {
    return target.traceFile();
  }

  /** Returns the new file, or null if the settings ask for no trace. */
  public @Nullable Path start(AgentSettings settings) throws IOException {
    Path earlier = recording();
    if (earlier != null) {
      throw new Trouble(
          "JVM "
              + pid
              + " is already recording to "
              + earlier
              + "; 'shunt detach "
              + pid
              + "' stops that");
    }
    Path traceDir = settings.traceDir();
    List<Path> before = traceDir == null ? List.of() : TraceFolder.prepare(traceDir);
    load(settings.argument());
    return traceDir == null ? null : newFile(traceDir, before);
  }

  /** Waits until a recording with this time limit has stopped. */
  public void awaitEnd(Duration limit) throws InterruptedException {
    long start = System.nanoTime();
    while (recording() != null) {
      if (System.nanoTime() - start - GRACE.toNanos() > limit.toNanos()) {
        throw new Trouble("JVM " + pid + " is still recording: it may be stopped");
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  void stop() throws IOException {
    load(Options.DETACH);
  }

  /** The dummy serves for both: where an adapter runs, that one gains tracing. */
  private void load(String argument) throws IOException {
    Path jar = AgentJar.DUMMY.unpack();
    if (!target.sees(jar)) {
      throw new Trouble("JVM " + pid + " cannot see " + jar + ": run shunt inside its container");
    }
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      throw new Trouble("attach needs a JDK, and this Java has no jdk.attach module");
    }
    try {
      ByteBuddyAgent.attach(jar.toFile(), Long.toString(pid), argument);
    } catch (IllegalStateException refused) {
      Throwable cause = refused;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new Trouble(
          "cannot attach to JVM " + pid + ": " + String.valueOf(cause.getMessage()).strip());
    }
  }

  /** The agent reports trouble only in the target, so the file is the proof that it works. */
  private Path newFile(Path traceDir, List<Path> before) throws IOException {
    List<Path> added = new ArrayList<>(Trace.filesIn(traceDir));
    added.removeAll(before);
    if (added.isEmpty()) {
      throw new Trouble(
          "JVM "
              + pid
              + " loaded the agent but is not recording: it already prints its calls, enabled= or processes= rules it out, or its standard error says why");
    }
    return added.size() == 1
        ? added.get(0)
        : Objects.requireNonNullElse(target.traceFile(), traceDir);
  }
}
