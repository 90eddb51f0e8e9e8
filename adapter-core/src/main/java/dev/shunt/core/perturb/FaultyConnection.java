package dev.shunt.core.perturb;

import static dev.shunt.core.SocketCalls.END_OF_STREAM;
import static dev.shunt.core.SocketCalls.POLL_IN;
import static dev.shunt.core.SocketCalls.POLL_OUT;
import static dev.shunt.core.SocketCalls.SHUT_READ;
import static dev.shunt.core.SocketCalls.SHUT_WRITE;
import static dev.shunt.core.SocketCalls.WOULD_BLOCK;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.FaultKind;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A connection that some rule applies to. An ending is done to the real socket, so the JDK raises
 * its own exceptions and the peer sees the real thing.
 */
final class FaultyConnection {
  /** A waiter on a held direction looks up this often, to notice a close. */
  static final long HOLD_STEP_NANOS = 2_000_000;

  final Splitter splitter;
  final ConnectFaults connecting;

  private final SocketCalls below;
  private final Host host;
  private final TcpSocket socket;
  private final LegalFaults legal;
  private final Flow in;
  private final Flow out;

  private volatile boolean inputEnded;
  private volatile boolean resetUnreported;
  private volatile boolean closing;

  FaultyConnection(SocketCalls below, Host host, TcpSocket socket, Dice dice) {
    this.below = below;
    this.host = host;
    this.socket = socket;
    this.splitter = new Splitter(below, host, socket);
    this.legal = new LegalFaults(below, socket, dice, splitter);
    this.in = new Flow(dice, false);
    this.out = new Flow(dice, true);
    this.connecting = new ConnectFaults(below, socket, dice);
  }

  long read(Buffers into, long offset, long length) throws IOException {
    endIfDue(in, true);
    if (socket.isBlocking()) {
      awaitArrival();
    }
    if (!inputEnded && !waitOutHold(in)) {
      return WOULD_BLOCK;
    }
    if (inputEnded) {
      return readBeyondTheEnd(into, offset, length);
    }
    long count = legal.read(in.position(), into, offset, in.allowed(length));
    in.advance(count);
    endIfDue(in, false);
    return count;
  }

  long write(Buffers from, long offset, long length) throws IOException {
    long done = 0;
    do {
      long count;
      try {
        count =
            beginWrite()
                ? legal.write(out.position(), from, offset + done, out.allowed(length - done))
                : WOULD_BLOCK;
      } catch (IOException error) {
        resetUnreported = false;
        if (done == 0) {
          throw error;
        }
        socket.deferError(error);
        break;
      }
      if (count < 0) {
        return done > 0 ? done : count;
      }
      done += count;
      out.advance(count);
      endIfDue(out, false);
    } while (done < length && socket.isBlocking());
    return done;
  }

  long transfer(FileSource file, long position, long length) throws IOException {
    long allowed =
        beginWrite() ? legal.allowedToWrite(out.position(), out.allowed(length)) : WOULD_BLOCK;
    long count = allowed < 0 ? allowed : splitter.transfer(file, position, allowed);
    out.advance(count);
    endIfDue(out, false);
    return count;
  }

  int available() throws IOException {
    return inputEnded || heldNanos(in) > 0 ? 0 : (int) in.allowed(legal.available(in.position()));
  }

  void await(int event, long nanos, @Nullable BooleanSupplier stillOpen) throws IOException {
    long held = hiddenNanos(event);
    if (held == 0) {
      below.await(socket, event, nanos, stillOpen);
    } else {
      // The JDK retries, and keeps its own time.
      Pause.unpinned(
          Math.min(Math.min(held, HOLD_STEP_NANOS), nanos == 0 ? Long.MAX_VALUE : nanos));
    }
  }

  /** Which of the kernel's events the application must not see yet. */
  int hiddenEvents(int pollBits) throws IOException {
    if (connecting.pendingNanos() > 0) {
      return pollBits;
    }
    int hidden = hiddenNanos(POLL_IN) > 0 ? POLL_IN | SocketCalls.POLL_PEER_END : 0;
    return pollBits & (hidden | (hiddenNanos(POLL_OUT) > 0 ? POLL_OUT : 0));
  }

  void shutdown(int direction) {
    (direction == SHUT_READ ? in : out).release();
  }

  void closing() {
    closing = true;
    connecting.abandon();
  }

  private long hiddenNanos(int event) throws IOException {
    if (closing || !socket.isEstablished()) {
      return connecting.pendingNanos();
    }
    return event == POLL_IN ? (inputEnded ? 0 : heldNanos(in)) : heldNanos(out);
  }

  private long heldNanos(Flow flow) throws IOException {
    if (flow.awaitsArrival() && !closing) {
      flow.arrived(below.available(socket));
    }
    return flow.heldNanos();
  }

  /** A blocking read would otherwise take bytes the moment they come, with no latency. */
  private void awaitArrival() throws IOException {
    while (in.awaitsArrival()
        && !closing
        && !inputEnded
        && below.available(socket) == 0
        && !host.kernel().isReadable(socket)) {
      below.await(socket, POLL_IN, 0, null);
    }
  }

  private boolean beginWrite() throws IOException {
    endIfDue(out, true);
    return waitOutHold(out);
  }

  /** Returns false if the call must report that it would block. */
  private boolean waitOutHold(Flow flow) throws IOException {
    for (long held = heldNanos(flow); held > 0 && !closing; held = heldNanos(flow)) {
      // The kernel wakes an asynchronous channel at once, so its retries need pacing here.
      if (socket.isBlocking() || socket.isAsynchronous()) {
        Pause.forNanos(Math.min(held, HOLD_STEP_NANOS));
      }
      if (!socket.isBlocking()) {
        return false;
      }
    }
    return true;
  }

  private long readBeyondTheEnd(Buffers into, long offset, long length) throws IOException {
    if (!resetUnreported) {
      return END_OF_STREAM;
    }
    resetUnreported = false;
    if (socket.displaced != null) {
      // A Unix socket keeps what it had received.
      throw host.kernel().connectionReset(socket);
    }
    // Past the ring, which may hold bytes from beyond the reset.
    return host.kernel().read(socket, into, offset, length);
  }

  private void endIfDue(Flow flow, boolean callBegins) throws IOException {
    FaultKind kind = flow.takeEnding(callBegins);
    if (kind == null || closing) {
      return;
    }
    if (kind == FaultKind.RESET) {
      resetUnreported = true;
      inputEnded = true;
      below.abort(socket);
      in.release();
      out.release();
    } else {
      inputEnded |= flow == in;
      below.shutdown(socket, flow == in ? SHUT_READ : SHUT_WRITE);
      flow.release();
    }
  }
}
