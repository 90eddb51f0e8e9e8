package dev.shunt.core.shm.waiting;

import java.util.LinkedHashMap;
import java.util.Map;

/** The clock and the scheduler, as a waiting thread meets them. Tests simulate their own. */
public class Machine {
  /** Of the latest to pair. Each costs two small reads of {@code /proc} now and then. */
  private static final int MAX_PEERS = 16;

  private static final int ONE_PAIR = 2;

  private final String proc;
  private final CompilerClock ownCompilers;
  private final Map<Long, CompilerClock> peersCompilers = new LinkedHashMap<>();

  public Machine(String proc) {
    this.proc = proc;
    this.ownCompilers = new CompilerClock(proc + "/self");
  }

  /** A connection has paired with this other JVM. Any thread may call. */
  public synchronized void notePeer(long pid) {
    CompilerClock known = peersCompilers.remove(pid);
    peersCompilers.put(pid, known != null ? known : new CompilerClock(proc + "/" + pid));
    if (peersCompilers.size() > MAX_PEERS) {
      peersCompilers.remove(peersCompilers.keySet().iterator().next());
    }
  }

  /** On Linux this is one clock for all processes. */
  long now() {
    return System.nanoTime();
  }

  /** Under a quota these are the quota's, whose time the JIT takes just the same. */
  int cores() {
    return Runtime.getRuntime().availableProcessors();
  }

  /** Lets any other thread that is ready have this processor. */
  @SuppressWarnings("ThreadPriorityCheck") // Yielding keeps the gain when ends share a core.
  void giveWay() {
    Thread.yield();
  }

  /**
   * The time per core that the JITs of this JVM and its peers have used since the last call. It is
   * 0 if more of them are at work than there are cores: compiling the ring's code in each would
   * then keep the application's waiting for longer than the ring could make up.
   */
  synchronized long takeCompilerNanos() {
    long total = ownCompilers.takeNanos();
    int atWork = 1;
    for (CompilerClock peer : peersCompilers.values()) {
      long nanos = peer.takeNanos();
      total += nanos;
      atWork += nanos > 0 ? 1 : 0;
    }
    int cores = cores();
    return atWork > Math.max(ONE_PAIR, cores) ? 0 : total / cores;
  }
}
