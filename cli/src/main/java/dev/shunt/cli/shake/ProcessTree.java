package dev.shunt.cli.shake;

import dev.shunt.core.os.Proc;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * The processes that one run has started, orphans included. A handle knows its process's start
 * time, so a pid that has been used again is never signalled.
 */
final class ProcessTree {
  private static final long GRACE_NANOS = 2_000_000_000;
  private static final long STEP_NANOS = 10_000_000;

  private final Set<ProcessHandle> members = new LinkedHashSet<>();

  ProcessTree(Process root) {
    members.add(root.toHandle());
  }

  /** Notes the descendants, while their parents still lead to them. */
  synchronized void refresh() {
    members.removeIf(member -> !isRunning(member));
    for (ProcessHandle member : List.copyOf(members)) {
      if (member.parent().filter(members::contains).isEmpty()) {
        member.descendants().forEach(members::add);
      }
    }
  }

  /** Of the members that are running. */
  synchronized Duration cpuTime() {
    return members.stream()
        .flatMap(member -> member.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }

  /** Adds a JVM whose parent left too soon to be seen, if it inherited this run's mark. */
  synchronized void adopt(long pid, String mark) {
    ProcessHandle.of(pid)
        .filter(process -> read(process, "environ").contains(mark))
        .ifPresent(members::add);
  }

  /** Asks first, so that scripts can tidy up. */
  synchronized void end() {
    refresh();
    members.forEach(ProcessHandle::destroy);
    awaitEnd();
    refresh();
    members.forEach(ProcessHandle::destroyForcibly);
    awaitEnd();
  }

  private void awaitEnd() {
    long start = System.nanoTime();
    while (members.stream().anyMatch(ProcessTree::isRunning)
        && System.nanoTime() - start < GRACE_NANOS) {
      LockSupport.parkNanos(STEP_NANOS);
    }
  }

  /** In a container, nobody may reap an orphan. */
  private static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && !read(process, "status").contains("\nState:\tZ");
  }

  private static String read(ProcessHandle process, String file) {
    try {
      return Proc.read("/proc/" + process.pid() + "/" + file);
    } catch (IOException goneOrNotOurs) {
      return "";
    }
  }
}
