package dev.shunt.cli.launch;

import dev.shunt.analysis.Trouble;
import dev.shunt.core.format.Layout;
import dev.shunt.core.os.OpenFiles;
import dev.shunt.core.os.Proc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A running JVM, as {@code /proc} shows it. */
final class TargetJvm {
  private static final int SIGQUIT = 3;

  private final long pid;
  private final Path proc;

  /** Attaching begins with a SIGQUIT, which ends anything but a JVM that expects it. */
  TargetJvm(long pid) throws IOException {
    this.pid = pid;
    this.proc = Path.of("/proc", Long.toString(pid));
    if (!Files.isDirectory(proc) || !status("Tgid").equals(Long.toString(pid))) {
      throw new Trouble("there is no process " + pid);
    }
    if (AgentJar.ownerOf(proc) != AgentJar.thisUser()) {
      throw new Trouble("process " + pid + " belongs to another user: attach as that user");
    }
    if (!read("maps").contains("/libjvm.so")) {
      throw new Trouble("process " + pid + " is not a JVM");
    }
    boolean catchesQuit = (Long.parseUnsignedLong(status("SigCgt"), 16) & 1L << (SIGQUIT - 1)) != 0;
    if (!catchesQuit && !sees(Path.of("/tmp/.java_pid" + pid))) {
      throw new Trouble("JVM " + pid + " is not ready for an attach: it may still be starting");
    }
  }

  boolean sees(Path absolute) {
    return Files.exists(Path.of(proc + "/root" + absolute));
  }

  /** The trace that it has open, if any. */
  @Nullable Path traceFile() {
    return OpenFiles.of(Long.toString(pid)).values().stream()
        .filter(name -> name.endsWith(Layout.SUFFIX))
        .findFirst()
        .map(Path::of)
        .orElse(null);
  }

  private String status(String field) throws IOException {
    return Proc.field(read("status"), field);
  }

  private String read(String file) throws IOException {
    return Proc.read(proc.resolve(file).toString());
  }
}
