package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.Host;
import dev.shunt.core.Kernel;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import java.io.IOException;

/**
 * Ends one connection when a rule says so. That is done to the real socket, so the JDK raises its
 * own exceptions and the peer sees the real thing.
 */
final class Endings {
  private final FaultyConnection connection;
  private final Enrolment enrolment;
  private final Host host;
  private final TcpSocket socket;
  private final Flow in;
  private volatile boolean inputEnded;
  private volatile boolean resetUnreported;
  private volatile boolean withholdsPlaintext;
  private volatile boolean resetScheduled;

  Endings(FaultyConnection connection, Enrolment enrolment, Host host, TcpSocket socket, Flow in) {
    this.in = in;
    this.connection = connection;
    this.enrolment = enrolment;
    this.host = host;
    this.socket = socket;
  }

  boolean hasInputEnded() {
    return inputEnded;
  }

  /**
   * @param callBegins as for {@link Flow#takeEnding}
   */
  void endIfDue(Flow flow, boolean callBegins) throws IOException {
    FaultRule rule = resetScheduled ? null : flow.takeEnding(callBegins);
    if (rule == null || enrolment.isClosing()) {
      return;
    }
    if (rule.typedKind.ends() && rule.nanos > 0) {
      resetScheduled = rule.kind == FaultKind.RESET;
      // Until the timer has acted, however late that is.
      flow.pace.holdFor(rule, rule.nanos + SendBuffer.ORPHAN_NANOS);
      if (resetScheduled) {
        in.pace.holdFor(rule, rule.nanos + SendBuffer.ORPHAN_NANOS);
      }
      host.startThread("shunt-timer", new Timer(flow, rule));
    } else {
      end(flow, rule);
    }
  }

  /** Bytes have been decrypted. Returns whether the application is to get them. */
  boolean deliversPlaintext() throws IOException {
    if (!inputEnded) {
      endIfDue(in, true);
      withholdsPlaintext = inputEnded;
    }
    if (withholdsPlaintext && resetUnreported) {
      throw host.kernel().failure(socket, Kernel.Failure.RESET);
    }
    return !withholdsPlaintext;
  }

  /** The kernel reports a reset once. */
  void writeFailed() {
    resetUnreported = false;
  }

  long readBeyondTheEnd(Buffers into, long offset, long length) throws IOException {
    if (!takeReset()) {
      return SocketCalls.END_OF_STREAM;
    }
    if (socket.displaced != null) {
      // A Unix socket keeps what it had received.
      throw host.kernel().failure(socket, Kernel.Failure.RESET);
    }
    // Past the ring, which may hold bytes from beyond the reset.
    return host.kernel().read(socket, into, offset, length);
  }

  /**
   * Waits for a reset that another thread is making, before which the kernel still has bytes to
   * give.
   */
  private synchronized boolean takeReset() {
    boolean unreported = resetUnreported;
    resetUnreported = false;
    return unreported;
  }

  private synchronized void end(Flow flow, FaultRule rule) throws IOException {
    if (rule.kind == FaultKind.RESET) {
      resetUnreported = true;
      inputEnded = true;
      connection.abort(socket);
    } else {
      inputEnded |= !flow.output;
      connection.shutdown(socket, flow.output ? SocketCalls.SHUT_WRITE : SocketCalls.SHUT_READ);
    }
  }

  /** Ends a direction after a silence, in which the application need make no call. */
  private final class Timer implements Runnable {
    private final long start = System.nanoTime();
    private final Flow flow;
    private final FaultRule rule;

    Timer(Flow flow, FaultRule rule) {
      this.flow = flow;
      this.rule = rule;
    }

    @Override
    public void run() {
      while (isWanted() && System.nanoTime() - start < rule.nanos) {
        Pause.unpinned(FaultyConnection.HOLD_STEP_NANOS);
      }
      // That monitor keeps the socket from being closed meanwhile.
      synchronized (enrolment) {
        try {
          if (isWanted()) {
            end(flow, rule);
          }
        } catch (IOException endedMeanwhile) {
          // Its next call finds that out.
        }
        flow.pace.endStall();
      }
    }

    private boolean isWanted() {
      return !enrolment.isClosing() && !connection.plan.isLifted();
    }
  }
}
