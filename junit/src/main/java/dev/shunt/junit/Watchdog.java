package dev.shunt.junit;

import dev.shunt.analysis.search.Outcome.Ending;
import dev.shunt.analysis.search.Report;
import dev.shunt.analysis.search.Survey;
import dev.shunt.analysis.search.Watch;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Frees the thread of a run that hangs. The test stays on JUnit's thread, since frameworks keep
 * transactions and mocks in that thread's locals.
 */
final class Watchdog {
  /** More processor time in a tick than watching takes. */
  private static final Duration COMPUTING = Duration.ofMillis(Watch.TICK_MILLIS / 4);

  private static final Duration GRACE = Duration.ofSeconds(10);

  private final Thread testThread = Thread.currentThread();
  private final Watch watch;
  private final Injection injection;
  private final Method test;
  private final Closeable files;
  private final boolean hard;

  // Under this monitor, so that no interrupt follows the run's end.
  private boolean dismissed;
  private @Nullable Ending ending;

  /**
   * Begins to watch the calling thread.
   *
   * @param files to be removed if the JVM has to end
   */
  Watchdog(Watch watch, Injection injection, Method test, Closeable files, boolean hard) {
    this.files = files;
    this.hard = hard;
    this.watch = watch;
    this.injection = injection;
    this.test = test;
    Thread thread = new Thread(this::guard, "shunt-watchdog");
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * Lifts the run's faults. Returns why the run had to be stopped, or null if it ended by itself.
   */
  synchronized @Nullable Ending dismiss() throws IOException {
    if (!dismissed) {
      dismissed = true;
      notifyAll();
      // Whoever has set it, a pending interrupt would close the trace's channel, and spoil the next
      // run.
      Thread.interrupted();
      if (hard && ending == null) {
        injection.awaitClose();
      }
      injection.lift();
      if (ending == null) {
        watch.freeze();
      }
      if (hard) {
        // A pooled connection may be out of step, and would spoil the next run.
        injection.abortConnections();
      }
    }
    return ending;
  }

  private void guard() {
    try {
      Ending stopped = awaitHang();
      if (stopped != null && !freeTestThread()) {
        abandonJvm(stopped);
      }
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    } catch (InterruptedException byTheTest) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized @Nullable Ending awaitHang() throws IOException, InterruptedException {
    Duration cpuTime = cpuTime();
    while (ending == null && outlastsATick()) {
      Duration before = cpuTime;
      cpuTime = cpuTime();
      ending = watch.tick(cpuTime.minus(before).compareTo(COMPUTING) > 0);
    }
    if (ending != null) {
      watch.freeze();
      injection.lift();
    }
    return ending;
  }

  /** A {@code Socket} ignores an interrupt, and a lock or a future knows of no connection. */
  private synchronized boolean freeTestThread() throws InterruptedException {
    for (long tick = 0; tick < GRACE.toMillis() / Watch.TICK_MILLIS; tick++) {
      // Once a second, which leaves the clean-up time to work.
      if (tick * Watch.TICK_MILLIS % 1000 == 0) {
        injection.abortConnections();
        testThread.interrupt();
      }
      if (!outlastsATick()) {
        return true;
      }
    }
    return false;
  }

  /** No further test could run in any case, as this one holds JUnit's global lock. */
  private void abandonJvm(Ending stopped) throws IOException {
    Report report = new Report("test");
    report.add(watch.outcome(stopped, 0, List.of(), Survey.Scope.THIS_JVM));
    report.heading(
        "Neither an interrupt nor a reset frees its thread, so this JVM ends. It is at:");
    for (StackTraceElement frame : testThread.getStackTrace()) {
      report.line("    at " + frame);
      if (frame.getMethodName().equals(test.getName())) {
        break;
      }
    }
    report.line("With @Timeout(threadMode = SEPARATE_THREAD), the search can go on without it.");
    System.err.println("shunt: " + test + ":\n" + report.text());
    files.close();
    System.exit(1);
  }

  @SuppressWarnings("WaitNotInLoop") // A tick that ends early does no harm.
  private boolean outlastsATick() throws InterruptedException {
    if (!dismissed) {
      wait(Watch.TICK_MILLIS);
    }
    return !dismissed;
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
