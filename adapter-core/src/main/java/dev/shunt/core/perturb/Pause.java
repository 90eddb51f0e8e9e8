package dev.shunt.core.perturb;

import dev.shunt.core.TcpSocket;
import java.util.concurrent.TimeUnit;

/**
 * Sleeps inside a hook. An interrupt cuts a pause short and stays set. One that is set already
 * leaves a step of the pause: a {@code java.net.Socket} ignores it, and its caller would spin.
 */
final class Pause {
  private Pause() {}

  /**
   * It waits on a monitor because that keeps a virtual thread on its carrier on JDK 21, and leaves
   * the thread's park permit alone.
   */
  static void forNanos(long nanos) {
    pause(nanos, true);
  }

  /** For a wait outside a read or write, where a virtual thread should free its carrier. */
  static void unpinned(long nanos) {
    pause(nanos, false);
  }

  /**
   * One step of a call's wait for a hold. Returns false if the call must say that it would block.
   */
  static boolean whileHeld(TcpSocket socket, long nanos) {
    // The kernel wakes an asynchronous channel at once, so its retries need pacing here.
    if (socket.isBlocking() || socket.isAsynchronous()) {
      forNanos(Math.min(nanos, FaultyConnection.HOLD_STEP_NANOS));
    }
    return socket.isBlocking();
  }

  private static void pause(long nanos, boolean pinned) {
    boolean interrupted = Thread.interrupted();
    long length = interrupted ? Math.min(nanos, FaultyConnection.HOLD_STEP_NANOS) : nanos;
    try {
      if (pinned) {
        Object monitor = new Object();
        synchronized (monitor) {
          TimeUnit.NANOSECONDS.timedWait(monitor, length);
        }
      } else {
        TimeUnit.NANOSECONDS.sleep(length);
      }
    } catch (InterruptedException interrupt) {
      interrupted = true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
