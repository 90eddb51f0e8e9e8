package dev.shunt.bench.work;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The CPU time of some processes and their descendants. It sums the scheduler's nanoseconds by
 * thread, since the JDK's process clocks tick only every 10 ms. A thread that has ended is not
 * counted.
 */
final class CpuClock {
  private final List<Long> pids;
  private Map<File, Long> start;

  CpuClock(List<Long> pids) throws IOException {
    this.pids = pids;
    start = nanosByThread();
  }

  void restart() throws IOException {
    start = nanosByThread();
  }

  long elapsedNanos() throws IOException {
    long sum = 0;
    for (Map.Entry<File, Long> thread : nanosByThread().entrySet()) {
      sum += thread.getValue() - start.getOrDefault(thread.getKey(), 0L);
    }
    return sum;
  }

  private Map<File, Long> nanosByThread() throws IOException {
    Map<File, Long> nanos = new HashMap<>();
    List<Long> family = new ArrayList<>(pids);
    for (long pid : pids) {
      ProcessHandle.of(pid)
          .orElseThrow(() -> new IOException("process " + pid + " has ended"))
          .descendants()
          .forEach(child -> family.add(child.pid()));
    }
    for (long pid : family) {
      File[] threads =
          Objects.requireNonNullElse(new File("/proc/" + pid + "/task").listFiles(), new File[0]);
      for (File thread : threads) {
        // A file channel would share, and disturb, the JIT's profile of the socket code.
        try (InputStream in = new FileInputStream(new File(thread, "schedstat"))) {
          String fields = new String(in.readAllBytes(), StandardCharsets.US_ASCII);
          nanos.put(thread, Long.parseLong(fields.substring(0, fields.indexOf(' '))));
        } catch (IOException e) {
          if (thread.exists()) {
            throw e;
          }
        }
      }
    }
    return nanos;
  }
}
