package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Layer;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.FaultRule;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The layer that one plan puts on one connection. */
final class FaultyConnection extends Layer {
  /** A waiter on a held direction looks up this often, to notice a close. */
  static final long HOLD_STEP_NANOS = 2_000_000;

  private static final int MAX_LOOK_AHEAD = 1 << 20;

  /** News of the peer's end or reset, which comes behind its bytes. */
  private static final int ENDS = POLL_PEER_END | POLL_ERROR | POLL_HANG_UP;

  final FaultPlan plan;

  /** That of an earlier plan. */
  final @Nullable FaultyConnection beneath;

  final Aims aims;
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

  private final Endings endings;
  private final LateAnswer late;
  private final Hurry hurry = new Hurry();
  private volatile boolean closing;

  FaultyConnection(
      @Nullable FaultyConnection beneath,
      Pushback below,
      Courier courier,
      Dice dice,
      Enrolment enrolment) {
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
    this.aims = new Aims(dice, in, out);
    this.endings = new Endings(this, enrolment, host, socket, in);
    this.late = new LateAnswer(below, socket, plan, in);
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
    aims.meet(in, in.lookout.byNumber());
    endings.endIfDue(in, true);
    // Nothing could tell an asynchronous channel of bytes that the kernel no longer has.
    if (!endings.hasInputEnded()
        && below.size() == 0
        && !socket.isAsynchronous()
        && in.lookout.wantsBytes()) {
      long seen = lookAhead(into, offset, length);
      if (seen < 0) {
        return seen;
      }
    }
    if (!awaitInput()) {
      late.releaseIfTimedOut(true);
      return WOULD_BLOCK;
    }
    if (endings.hasInputEnded()) {
      return endings.readBeyondTheEnd(into, offset, length);
    }
    if (closing && in.pace.heldNanos() > 0) {
      // The JDK is about to replace the descriptor with one that says the same.
      return END_OF_STREAM;
    }
    int seen = below.size();
    long allowed = late.allowed(allowedIn(seen > 0 ? Math.min(length, seen) : length));
    long count = legal.read(in.position(), into, offset, allowed);
    if (count > 0 && aims.meetAnswers()) {
      endings.endIfDue(in, true);
      if (endings.hasInputEnded()) {
        return endings.readBeyondTheEnd(into, offset, length);
      }
    }
    if (count > 0) {
      late.read();
    }
    in.lookout.count(count);
    in.advance(count);
    in.pace.advance(count);
    endings.endIfDue(in, false);
    return count;
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    aims.meet(out, out.lookout.byNumber());
    aims.meet(out, out.lookout.byText(out.position(), from, offset, length));
    late.writing();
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
        endings.writeFailed();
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
      endings.endIfDue(out, false);
    } while (done < length && socket.isBlocking());
    return done;
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    aims.meet(out, out.lookout.byNumber());
    long allowed =
        beginWrite() ? legal.allowedToWrite(out.position(), out.allowed(length)) : WOULD_BLOCK;
    long count = allowed < 0 ? allowed : splitter.transfer(file, position, allowed);
    out.lookout.count(count);
    out.advance(count);
    endings.endIfDue(out, false);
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
    aims.meet(flow, flow.lookout.byPlaintext(bytes));
    if (!sent) {
      aims.meetAnswers();
    }
    return sent || endings.deliversPlaintext();
  }

  @Override
  public int available(TcpSocket socket) throws IOException {
    late.releaseIfTimedOut(true);
    return endings.hasInputEnded() || inputHeldNanos() > 0 || in.pace.awaitsArrival()
        ? 0
        : (int) late.available(allowedIn(legal.available(in.position())));
  }

  @Override
  public void await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    long held = hiddenNanos(event);
    if (held == 0) {
      below.await(socket, event, nanos, stillOpen);
    } else {
      if (event == POLL_IN && nanos > 0) {
        timeHeldRead(nanos);
      }
      // The JDK retries, and keeps its own time.
      Pause.unpinned(
          Math.min(Math.min(held, HOLD_STEP_NANOS), nanos == 0 ? Long.MAX_VALUE : nanos));
    }
  }

  /** Which of the kernel's events the application must not see yet. */
  int hiddenEvents(int pollBits) throws IOException {
    if (connecting.pendingNanos() > 0 || connecting.resume()) {
      return pollBits;
    }
    late.releaseIfTimedOut(true);
    int hidden = hiddenNanos(POLL_IN) > 0 ? POLL_IN | ENDS : 0;
    if ((pollBits & ENDS & ~hidden) != 0
        && !closing
        && !endings.hasInputEnded()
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

  /** Fires an ending or a stall that is due before the next call. */
  void endIfDue() throws IOException {
    endings.endIfDue(in, false);
    endings.endIfDue(out, false);
    in.pace.heldNanos();
    out.pace.heldNanos();
  }

  /** Calls that are held go on, and later ones meet no fault. What has ended stays so. */
  void lift() {
    dice.clear();
    in.lift();
    out.lift();
    legal.makeRoom();
    aims.lift();
    connecting.lift();
    splitter.nagle.resume();
  }

  /** Whether it makes no difference any more. */
  boolean isSpent() {
    return plan.isLifted()
        && socket.isEstablished()
        && !endings.hasInputEnded()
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
    return endings.hasInputEnded() || in.pace.isStalling();
  }

  /** Reads what the application's call would get, and puts it back. */
  private long lookAhead(Buffers into, long offset, long length) throws IOException {
    long count = below.read(socket, into, offset, Math.min(length, MAX_LOOK_AHEAD));
    if (count > 0) {
      byte[] bytes = new byte[(int) count];
      into.copyOut(offset, bytes, bytes.length);
      below.unread(bytes);
      aims.meet(in, in.lookout.byText(in.position(), into, offset, count));
      endings.endIfDue(in, true);
    }
    return count;
  }

  private void timeHeldRead(long left) throws SocketTimeoutException {
    FaultRule holder = in.pace.holder();
    if (holder != null && hurry.isDue(holder.hurryNanos, left)) {
      late.timingOutIn(0);
      late.releaseIfTimedOut(false);
      throw new SocketTimeoutException("Read timed out");
    }
    late.timingOutIn(left);
  }

  private long hiddenNanos(int event) throws IOException {
    if (closing || !socket.isEstablished()) {
      return connecting.pendingNanos();
    }
    return event == POLL_IN
        ? (endings.hasInputEnded() ? 0 : inputHeldNanos())
        : sendBuffer.isFull() ? HOLD_STEP_NANOS : legal.fullNanos();
  }

  private long inputHeldNanos() throws IOException {
    if (in.pace.isMetered() && !closing) {
      // In this order, so that bytes which move meanwhile are missed rather than made up.
      long position = in.pace.position();
      boolean ended = host.kernel().hasInputEnded(socket);
      in.pace.arrived(position + below.available(socket), ended);
    }
    return in.pace.heldNanos();
  }

  private long allowedIn(long length) {
    return in.pace.allowed(in.allowed(length));
  }

  /** Waits until input may move. Returns false if the read must report that it would block. */
  private boolean awaitInput() throws IOException {
    while (!closing && !endings.hasInputEnded()) {
      if (socket.isBlocking()) {
        late.releaseIfTimedOut(true);
      }
      long held = inputHeldNanos();
      if (held > 0) {
        if (!Pause.whileHeld(socket, held)) {
          return false;
        }
      } else if (!in.pace.awaitsArrival()) {
        break;
      } else if (socket.isBlocking()) {
        // A read would take bytes the moment they come.
        below.await(socket, POLL_IN, 0, null);
      } else {
        return false;
      }
    }
    return true;
  }

  /** Returns false if the call must report that it would block. */
  private boolean beginWrite() throws IOException {
    endings.endIfDue(out, true);
    for (long held = legal.fullNanos(); held > 0 && !closing; held = legal.fullNanos()) {
      if (!Pause.whileHeld(socket, held)) {
        return false;
      }
    }
    return true;
  }
}
