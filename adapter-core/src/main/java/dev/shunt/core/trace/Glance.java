package dev.shunt.core.trace;

import dev.shunt.core.Host;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread as it can be seen without stopping the JVM.
 *
 * @param waits changes when it begins another wait
 * @param owner the thread that holds the lock for which it waits, or 0
 * @param virtual null for a platform thread
 */
record Glance(
    long id,
    String name,
    boolean parked,
    long waits,
    String lock,
    long owner,
    @Nullable Thread virtual) {
  private static final int MAX_VIRTUAL = 10_000;

  /** It needs the module {@code java.management}. */
  @SuppressWarnings("deprecation") // Thread.threadId is not in JDK 17.
  static List<Glance> ofAll(Host host) {
    List<Glance> all = new ArrayList<>();
    for (ThreadInfo info :
        ManagementFactory.getThreadMXBean()
            .getThreadInfo(ManagementFactory.getThreadMXBean().getAllThreadIds())) {
      if (info != null && !info.getThreadName().startsWith("shunt-")) {
        all.add(
            new Glance(
                info.getThreadId(),
                info.getThreadName(),
                info.getThreadState() != Thread.State.RUNNABLE,
                info.getWaitedCount() + info.getBlockedCount(),
                Objects.requireNonNullElse(info.getLockName(), ""),
                Math.max(0, info.getLockOwnerId()),
                null));
      }
    }
    for (Thread thread : host.virtualThreads(MAX_VIRTUAL)) {
      // Nothing counts a virtual thread's waits, so one on the same object is taken to go on.
      long blocker = System.identityHashCode(LockSupport.getBlocker(thread));
      all.add(
          new Glance(
              thread.getId(),
              thread.getName(),
              thread.getState() != Thread.State.RUNNABLE,
              blocker,
              "",
              0,
              thread));
    }
    return all;
  }

  /** Stops the JVM once for all of them. A thread that has ended has no frames. */
  static StackTraceElement[][] stacksOf(List<Glance> threads) {
    long[] ids = new long[threads.size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = threads.get(i).id;
    }
    ThreadInfo[] infos = ManagementFactory.getThreadMXBean().getThreadInfo(ids, Integer.MAX_VALUE);
    StackTraceElement[][] stacks = new StackTraceElement[ids.length][0];
    for (int i = 0; i < ids.length; i++) {
      Thread virtual = threads.get(i).virtual;
      if (virtual != null) {
        stacks[i] = virtual.getStackTrace();
      } else if (infos[i] != null) {
        stacks[i] = infos[i].getStackTrace();
      }
    }
    return stacks;
  }
}
