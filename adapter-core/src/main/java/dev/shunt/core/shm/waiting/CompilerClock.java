package dev.shunt.core.shm.waiting;

import dev.shunt.core.os.Proc;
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

  private static final long NANOS_PER_TICK = 10_000_000;

  /** Its place after the thread's name in {@code stat}. The kernel's ticks come next. */
  private static final int USER_TICKS = 12;

  private final String tasks;

  private @Nullable List<String> threads;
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
      if (threads == null) {
        threads = findCompilers();
      }
      long before = lastNanos;
      long total = 0;
      for (String thread : threads) {
        total += nanosOf(thread);
      }
      lastNanos = total;
      return total - before;
    } catch (IOException | RuntimeException endedOrHidden) {
      return 0;
    }
  }

  /** Some kernels, and gVisor, keep only the coarser count in {@code stat}. */
  private static long nanosOf(String thread) throws IOException {
    if (new File(thread, "schedstat").exists()) {
      return Long.parseLong(Proc.read(thread + "/schedstat").split(" ", -1)[0]);
    }
    String stat = Proc.read(thread + "/stat");
    String[] fields = stat.substring(stat.lastIndexOf(')')).split(" ", -1);
    return NANOS_PER_TICK
        * (Long.parseLong(fields[USER_TICKS]) + Long.parseLong(fields[USER_TICKS + 1]));
  }

  private List<String> findCompilers() throws IOException {
    List<String> found = new ArrayList<>();
    List<String> wanted = new ArrayList<>(List.of("C1 CompilerThre\n", "C2 CompilerThre\n"));
    String[] ids = Objects.requireNonNullElse(new File(tasks).list(), new String[0]);
    for (int i = 0; i < Math.min(ids.length, OLDEST_THREADS) && !wanted.isEmpty(); i++) {
      if (wanted.remove(Proc.read(tasks + ids[i] + "/comm"))) {
        found.add(tasks + ids[i]);
      }
    }
    return found;
  }
}
