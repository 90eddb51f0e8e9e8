package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Kernel;
import dev.shunt.core.Layer;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The layer that one plan puts on one connection. An ending is done to the real socket, so the JDK
 * raises its own exceptions and the peer sees the real thing.
 */
final class FaultyConnection extends Layer {
  /** A waiter on a held direction looks up this often, to notice a close. */
  static final long HOLD_STEP_NANOS = 2_000_000;

  private static final int MAX_LOOK_AHEAD = 1 << 20;

  /** News of the peer's end or reset, which comes behind its bytes. */
  private static final int ENDS = POLL_PEER_END | POLL_ERROR | POLL_HANG_UP;

  final FaultPlan plan;

  /** That of an earlier plan. */
  final @Nullable FaultyConnection beneath;

  private final Pushback below;
  private final SendBuffer sendBuffer;
  private final Dice dice;
  private final Splitter splitter;
  private final ConnectFaults connecting;
  private final Host host;
  private final TcpSocket socket;
  private final LegalFaults legal;
  private final Flow in;
  private final Flow out;

  private volatile boolean inputEnded;
  private volatile boolean resetUnreported;
  private volatile boolean withholdsPlaintext;
  private volatile boolean closing;

  FaultyConnection(@Nullable FaultyConnection beneath, Pushback below, Courier courier, Dice dice) {
    super(below);
    this.plan = dice.plan;
    this.beneath = beneath;
    this.below = below;
    this.dice = dice;
    this.host = courier.host;
    this.socket = below.socket;
    this.in = new Flow(dice, false);
    this.out = new Flow(dice, true);
    this.sendBuffer =
        new SendBuffer(
            below, beneath == null ? null : beneath.sendBuffer, plan, out.pace, in.pace, courier);
    this.splitter = new Splitter(sendBuffer, host, socket);
    this.legal = new LegalFaults(sendBuffer, socket, dice, splitter);
    this.connecting = new ConnectFaults(below, host.kernel(), socket, dice);
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    return connecting.connect(family, peer);
  }

  @Override
  public boolean finishConnect(TcpSocket socket) throws IOException {
    return connecting.finish();
  }

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    meet(in, in.lookout.byNumber());
    endIfDue(in, true);
    // Nothing could tell an asynchronous channel of bytes that the kernel no longer has.
    if (!inputEnded && below.size() == 0 && !socket.isAsynchronous() && in.lookout.wantsBytes()) {
      long seen = lookAhead(into, offset, length);
      if (seen < 0) {
        return seen;
      }
    }
    if (socket.isBlocking()) {
      awaitArrival();
    }
    if (!inputEnded && !waitOutHold(POLL_IN)) {
      return WOULD_BLOCK;
    }
    if (inputEnded) {
      return readBeyondTheEnd(into, offset, length);
    }
    if (closing && in.pace.heldNanos() > 0) {
      // The JDK is about to replace the descriptor with one that says the same.
      return END_OF_STREAM;
    }
    int seen = below.size();
    long allowed = allowedIn(seen > 0 ? Math.min(length, seen) : length);
    long count = legal.read(in.position(), into, offset, allowed);
    in.lookout.count(count);
    in.advance(count);
    in.pace.advance(count);
    endIfDue(in, false);
    return count;
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    meet(out, out.lookout.byNumber());
    meet(out, out.lookout.byText(out.position(), from, offset, length));
    long count = writeInSteps(from, offset, length);
    out.lookout.count(count);
    return count;
  }

  private long writeInSteps(Buffers from, long offset, long length) throws IOException {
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

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    meet(out, out.lookout.byNumber());
    long allowed =
        beginWrite() ? legal.allowedToWrite(out.position(), out.allowed(length)) : WOULD_BLOCK;
    long count = allowed < 0 ? allowed : splitter.transfer(file, position, allowed);
    out.lookout.count(count);
    out.advance(count);
    endIfDue(out, false);
    return count;
  }

  /**
   * Output meets a rule at the write that follows. Input has been read, so only an ending can keep
   * it back.
   */
  @Override
  public boolean plaintext(TcpSocket socket, boolean sent, byte[] bytes) throws IOException {
    Flow flow = sent ? out : in;
    if (!below.plaintext(socket, sent, bytes)) {
      return false;
    }
    meet(flow, flow.lookout.byPlaintext(bytes));
    if (!sent && !inputEnded) {
      endIfDue(in, true);
      withholdsPlaintext = inputEnded;
    }
    if (!sent && withholdsPlaintext && resetUnreported) {
      throw host.kernel().failure(socket, Kernel.Failure.RESET);
    }
    return sent || !withholdsPlaintext;
  }

  @Override
  public int available(TcpSocket socket) throws IOException {
    return inputEnded || inputHeldNanos() > 0 ? 0 : (int) allowedIn(legal.available(in.position()));
  }

  @Override
  public void await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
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
    int hidden = hiddenNanos(POLL_IN) > 0 ? POLL_IN | ENDS : 0;
    if ((pollBits & ENDS & ~hidden) != 0
        && !closing
        && !inputEnded
        && socket.isEstablished()
        && in.pace.holdsEndAfter(below.available(socket))) {
      hidden = ENDS;
    }
    return pollBits & (hidden | (hiddenNanos(POLL_OUT) > 0 ? POLL_OUT : 0));
  }

  @Override
  public void setOption(
      TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    splitter.nagle.setOption(family, option, value);
  }

  @Override
  public Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    return splitter.nagle.getOption(family, option);
  }

  @Override
  public void shutdown(TcpSocket socket, int direction) throws IOException {
    sendBuffer.shutdown(socket, direction);
    if (direction == SHUT_READ) {
      in.pace.release();
    } else {
      legal.makeRoom();
    }
  }

  @Override
  public void abort(TcpSocket socket) throws IOException {
    sendBuffer.abort(socket);
    in.lift();
    out.lift();
    legal.makeRoom();
  }

  /** Fires an ending that is due before the next call. */
  void endIfDue() throws IOException {
    endIfDue(in, false);
    endIfDue(out, false);
  }

  /** Calls that are held go on, and later ones meet no fault. What has ended stays so. */
  void lift() {
    dice.clear();
    in.lift();
    out.lift();
    legal.makeRoom();
    connecting.abandon();
    splitter.nagle.resume();
  }

  /** Whether it makes no difference any more. */
  boolean isSpent() {
    return plan.isLifted()
        && socket.isEstablished()
        && !inputEnded
        && below.size() == 0
        && sendBuffer.isIdle();
  }

  /** The socket is being closed. */
  void abandon() {
    closing = true;
    connecting.abandon();
    sendBuffer.closing();
    below.clear();
  }

  /** Whether the kernel may hold bytes that, to the application, have never arrived. */
  boolean hidesInput() {
    return inputEnded || in.pace.isStalling();
  }

  /** Reads what the application's call would get, and puts it back. */
  private long lookAhead(Buffers into, long offset, long length) throws IOException {
    long count = below.read(socket, into, offset, Math.min(length, MAX_LOOK_AHEAD));
    if (count > 0) {
      byte[] bytes = new byte[(int) count];
      into.copyOut(offset, bytes, bytes.length);
      below.unread(bytes);
      meet(in, in.lookout.byText(in.position(), into, offset, count));
      endIfDue(in, true);
    }
    return count;
  }

  /** Makes rules whose call has come strike from the stream's present position on. */
  private void meet(Flow flow, List<FaultRule> aimed) {
    for (FaultRule rule : aimed) {
      if (!dice.takeAimed(rule)) {
        continue;
      }
      FaultRule placed = rule.meeting(flow.output, flow.position());
      if (rule.kind.legal) {
        dice.add(placed);
      } else {
        flow.add(placed);
      }
    }
  }

  private long hiddenNanos(int event) throws IOException {
    if (closing || !socket.isEstablished()) {
      return connecting.pendingNanos();
    }
    return event == POLL_IN
        ? (inputEnded ? 0 : inputHeldNanos())
        : sendBuffer.isFull() ? HOLD_STEP_NANOS : legal.fullNanos();
  }

  private long inputHeldNanos() throws IOException {
    if (in.pace.awaitsArrival() && !closing) {
      // In this order, so that bytes which come meanwhile are not taken for the end.
      boolean readable = host.kernel().isReadable(socket);
      int count = below.available(socket);
      if (readable || count > 0) {
        in.pace.arrived(count);
      }
    }
    return in.pace.heldNanos();
  }

  private long allowedIn(long length) {
    return in.pace.allowed(in.allowed(length));
  }

  /** A blocking read would otherwise take bytes the moment they come, with no latency. */
  private void awaitArrival() throws IOException {
    while (in.pace.awaitsArrival()
        && !closing
        && !inputEnded
        && below.available(socket) == 0
        && !host.kernel().isReadable(socket)) {
      below.await(socket, POLL_IN, 0, null);
    }
  }

  private boolean beginWrite() throws IOException {
    endIfDue(out, true);
    return waitOutHold(POLL_OUT);
  }

  /** Returns false if the call must report that it would block. */
  private boolean waitOutHold(int event) throws IOException {
    while (!closing) {
      long held = event == POLL_IN ? inputHeldNanos() : legal.fullNanos();
      if (held == 0) {
        break;
      }
      if (!Pause.whileHeld(socket, held)) {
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
      throw host.kernel().failure(socket, Kernel.Failure.RESET);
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
      abort(socket);
    } else {
      inputEnded |= flow == in;
      shutdown(socket, flow == in ? SHUT_READ : SHUT_WRITE);
    }
  }
}
