package dev.shunt.core.shm.waiting;

import java.util.LinkedHashMap;
import java.util.Map;

/** The clock and the scheduler, as a waiting thread meets them. Tests simulate their own. */
public class Machine {
  /** Of the latest to pair. Each costs two small reads of {@code /proc} now and then. */
  private static final int MAX_PEERS = 16;

  private final CompilerClock ownCompilers = new CompilerClock("/proc/self");
  private final Map<Long, CompilerClock> peersCompilers = new LinkedHashMap<>();

  /** A connection has paired with this other JVM. Any thread may call. */
  public synchronized void notePeer(long pid) {
    CompilerClock known = peersCompilers.remove(pid);
    peersCompilers.put(pid, known != null ? known : new CompilerClock("/proc/" + pid));
    if (peersCompilers.size() > MAX_PEERS) {
      peersCompilers.remove(peersCompilers.keySet().iterator().next());
    }
  }

  /** On Linux this is one clock for all processes. */
  long now() {
    return System.nanoTime();
  }

  /** Lets any other thread that is ready have this processor. */
  @SuppressWarnings("ThreadPriorityCheck") // Yielding keeps the gain when ends share a core.
  void giveWay() {
    Thread.yield();
  }

  /** The time that the JITs of this JVM and its peers have used since the last call, per core. */
  synchronized long takeCompilerNanos() {
    long total = ownCompilers.takeNanos();
    for (CompilerClock peer : peersCompilers.values()) {
      total += peer.takeNanos();
    }
    // Under a quota this counts the quota's cores, whose time the JIT takes just the same.
    return total / Runtime.getRuntime().availableProcessors();
  }
}
