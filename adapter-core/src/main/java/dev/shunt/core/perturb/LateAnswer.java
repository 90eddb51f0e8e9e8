package dev.shunt.core.perturb;

import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Lets a held answer go once its caller has given up, and then watches whether the program takes it
 * for the next. To make that show, no read returns both an old answer and a newer one.
 */
final class LateAnswer {
  /** The JDK rounds a timeout to milliseconds. */
  private static final long ROUNDING_NANOS = 2_000_000;

  /** A write that comes so long after the last is another request. */
  private static final long PAUSE_NANOS = 50_000_000;

  private final SocketCalls below;
  private final TcpSocket socket;
  private final FaultPlan plan;
  private final Flow in;

  // Under this monitor, since one thread may read while another writes.
  private @Nullable Thread asker;
  private long lastWrite;
  private boolean wroteLast;
  private boolean hasDeadline;
  private long deadline;
  private boolean watching;
  private boolean behind;

  /** Where the bytes end that were there before the latest request; -1 before that is sent. */
  private long oldUpTo = -1;

  private boolean deniedMore;

  LateAnswer(SocketCalls below, TcpSocket socket, FaultPlan plan, Flow in) {
    this.below = below;
    this.socket = socket;
    this.plan = plan;
    this.in = in;
  }

  /**
   * A held read waits, and will time out after so long. Only the asker's timeout is the request's.
   */
  synchronized void timingOutIn(long nanos) {
    if (isHeld() && (asker == null || asker == Thread.currentThread())) {
      long end = System.nanoTime() + nanos;
      deadline = hasDeadline && deadline - end < 0 ? deadline : end;
      hasDeadline = true;
    }
  }

  /**
   * A timed read tries once more at its deadline, and must not get the answer then.
   *
   * @param inTimedRead whether the caller may still be in that read
   */
  synchronized void releaseIfTimedOut(boolean inTimedRead) {
    if (hasDeadline
        && System.nanoTime() - deadline >= (inTimedRead ? ROUNDING_NANOS : -ROUNDING_NANOS)
        && isHeld()) {
      release();
    }
  }

  /** Comes before each write. */
  void writing() throws IOException {
    if (isBehindAndAsksAgain()) {
      // The previous answer is the one that tells.
      for (long start = System.nanoTime();
          below.available(socket) == 0 && System.nanoTime() - start < PAUSE_NANOS; ) {
        Pause.forNanos(FaultyConnection.HOLD_STEP_NANOS);
      }
    }
    synchronized (this) {
      long now = System.nanoTime();
      if (asker == Thread.currentThread()) {
        releaseIfTimedOut(false);
      }
      boolean givenUp =
          isHeld() && wroteLast && now - lastWrite >= PAUSE_NANOS && below.available(socket) > 0;
      if (givenUp || (watching && !wroteLast)) {
        long upTo = in.position() + below.available(socket);
        if (givenUp) {
          release();
        }
        oldUpTo = upTo;
        deniedMore = false;
        allowed(0);
      }
      asker = Thread.currentThread();
      lastWrite = now;
      wroteLast = true;
    }
  }

  /** How much a read may return. One that wants more than the old bytes has caught up. */
  synchronized long allowed(long length) {
    if (watching && oldUpTo >= 0 && in.position() >= oldUpTo) {
      watching = false;
      if (behind) {
        plan.noteLag(socket, false);
      }
    }
    return watching && oldUpTo >= 0 ? Math.min(length, oldUpTo - in.position()) : length;
  }

  /** Denies newer bytes once, or a {@code BufferedInputStream} would fetch them unasked. */
  synchronized long available(long count) {
    if (watching && oldUpTo == in.position() && !deniedMore) {
      deniedMore = true;
      return 0;
    }
    return allowed(count);
  }

  /** A read has returned bytes. */
  synchronized void read() {
    if (watching && oldUpTo >= 0 && wroteLast) {
      behind = true;
      plan.noteLag(socket, true);
    }
    wroteLast = false;
  }

  private synchronized boolean isBehindAndAsksAgain() {
    return watching && behind && !wroteLast;
  }

  private boolean isHeld() {
    FaultRule holder = in.pace.holder();
    return holder != null && holder.kind == FaultKind.LATE && !holder.hasTime;
  }

  private void release() {
    in.pace.endStall();
    hasDeadline = false;
    wroteLast = false;
    watching = true;
    oldUpTo = -1;
  }
}
