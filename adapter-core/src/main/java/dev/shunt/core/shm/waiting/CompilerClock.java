package dev.shunt.core.shm.waiting;

import dev.shunt.core.Proc;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the processor time of one JVM's JIT from {@code /proc}. It follows the first thread of each
 * compiler, which lives as long as the JVM; with few cores there is no other. One thread at a time
 * may use it.
 */
final class CompilerClock {
  /** They start with the JVM, and the kernel lists threads by age. */
  private static final int OLDEST_THREADS = 64;

  private final String tasks;

  private @Nullable List<String> files;
  private long lastNanos;

  /** Takes the process's folder in {@code /proc}. */
  CompilerClock(String process) {
    this.tasks = process + "/task/";
  }

  /**
   * The time since the last call, or since the JVM began. It is 0 where the kernel does not say.
   */
  long takeNanos() {
    try {
      if (files == null) {
        files = findCompilers();
      }
      long before = lastNanos;
      long total = 0;
      for (String file : files) {
        String schedstat = Proc.read(file);
        total += Long.parseLong(schedstat, 0, schedstat.indexOf(' '), 10);
      }
      lastNanos = total;
      return total - before;
    } catch (IOException | RuntimeException endedOrHidden) {
      return 0;
    }
  }

  private List<String> findCompilers() throws IOException {
    List<String> found = new ArrayList<>();
    List<String> wanted = new ArrayList<>(List.of("C1 CompilerThre\n", "C2 CompilerThre\n"));
    String[] threads = Objects.requireNonNullElse(new File(tasks).list(), new String[0]);
    for (int i = 0; i < Math.min(threads.length, OLDEST_THREADS) && !wanted.isEmpty(); i++) {
      if (wanted.remove(Proc.read(tasks + threads[i] + "/comm"))) {
        found.add(tasks + threads[i] + "/schedstat");
      }
    }
    return found;
  }
}
