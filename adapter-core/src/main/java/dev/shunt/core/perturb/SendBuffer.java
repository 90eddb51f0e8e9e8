package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Kernel;
import dev.shunt.core.Layer;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Memory;
import java.io.IOException;
import java.net.StandardSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * Stands for the kernel's send buffer before a network that is silent or slow. It takes writes
 * until it is full, and the {@link Courier} sends them when their {@link Pace} allows. The end of
 * the stream waits behind them, also after the application's close.
 *
 * <p>A write goes straight through only while nothing is held, and only that writer adds bytes, so
 * it needs no lock. Nothing under the monitor waits for the peer.
 */
final class SendBuffer extends Layer {
  /** About what Linux gives a connection whose peer acknowledges little. */
  private static final int USUAL_CAPACITY = 64 << 10;

  private static final int MAX_CAPACITY = 16 << 20;
  private static final int MIN_PIECE = 1 << 10;

  /** Linux gives up on a closed socket after about so long without an answer. */
  static final long ORPHAN_NANOS = 100_000_000_000L;

  private final Host host;
  private final Courier courier;
  private final FaultPlan plan;
  private final Pace output;
  private final Pace input;
  private final Backlog backlog;

  /** That of an earlier plan, whose bytes come first. */
  private final @Nullable SendBuffer lower;

  /** After the application's close, a second descriptor that keeps the connection open. */
  private TcpSocket target;

  private boolean orphaned;
  private long lastProgress;
  private int capacity = USUAL_CAPACITY;

  /** A socket that is writable takes so many bytes without blocking. */
  private int piece;

  private boolean outputShut;
  private boolean endDue;
  private volatile boolean closed;

  SendBuffer(
      Pushback next,
      @Nullable SendBuffer lower,
      FaultPlan plan,
      Pace output,
      Pace input,
      Courier courier) {
    super(next);
    this.host = courier.host;
    this.courier = courier;
    this.plan = plan;
    this.lower = lower;
    this.output = output;
    this.input = input;
    this.target = next.socket;
    this.backlog = new Backlog(host.memory());
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    long done = 0;
    try {
      do {
        long count = writeSome(socket, from, offset + done, length - done);
        if (count < 0) {
          return done > 0 ? done : count;
        }
        done += count;
      } while (done < length && (socket.isBlocking() || mustHold()));
    } catch (IOException error) {
      if (done == 0) {
        throw error;
      }
      socket.deferError(error);
    }
    return done;
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    if (!awaitRoom(socket)) {
      return WOULD_BLOCK;
    }
    if (!mustHold()) {
      try {
        return sent(next.transfer(socket, file, position, output.allowed(length)));
      } catch (IOException failure) {
        hideOrThrow(failure);
      }
    }
    int wanted = (int) Math.min(length, USUAL_CAPACITY);
    Memory.Region copy = host.memory().allocate(wanted);
    try {
      int count = file.read(position, copy.address(), wanted);
      long held =
          count > 0
              ? hold(socket, new Buffers(host.memory()).wrap(copy.address(), count), 0, count)
              : 0;
      file.noteSentUpTo(position + held);
      return held;
    } finally {
      copy.free();
    }
  }

  @Override
  public void shutdown(TcpSocket socket, int direction) throws IOException {
    if (direction == SHUT_READ || !holdEnd()) {
      next.shutdown(socket, direction);
    }
  }

  @Override
  public void abort(TcpSocket socket) throws IOException {
    discard();
    next.abort(socket);
  }

  synchronized boolean isFull() {
    return backlog.size() >= capacity;
  }

  synchronized boolean isIdle() {
    return backlog.size() == 0 && !endDue && !orphaned;
  }

  synchronized boolean holdsBytes() {
    return backlog.size() > 0;
  }

  synchronized long heldNanos() {
    return output.heldNanos();
  }

  /** The application's descriptor is about to close. */
  synchronized void closing() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      if (!target.isEstablished()
          || (!holdsBytes() && !output.isStalled() && !output.delaysEnd())
          || isDisconnected()) {
        discard();
        return;
      }
      if (next.getOption(target, host.kernel().anyFamily(), StandardSocketOptions.SO_LINGER)
          .equals(0)) {
        backlog.clear();
      }
      announce(true);
      // From here on the courier writes past the layers, whose ring must be given up first.
      next.closing(target);
      target = host.kernel().duplicate(target);
      orphaned = true;
      lastProgress = System.nanoTime();
      courier.add(this);
    } catch (IOException noDescriptor) {
      giveUp();
    }
  }

  /** Sends what may go now. */
  synchronized void drain() {
    try {
      if (isIdle() || isHeld() || (orphaned && lower != null && lower.holdsBytes())) {
        return;
      }
      sendStep();
      if (backlog.size() == 0 && (endDue || orphaned) && output.heldNanos() == 0) {
        finish();
      }
    } catch (IOException failure) {
      target.deferError(failure);
      discard();
    }
  }

  synchronized boolean isForgotten() {
    return orphaned && System.nanoTime() - lastProgress > ORPHAN_NANOS;
  }

  /** Ends its faults. */
  void hurry() {
    output.release();
    input.release();
  }

  /** A reset, so that the peer cannot take a stream that lacks bytes for a whole one. */
  synchronized void giveUp() {
    try {
      if (holdsBytes()) {
        calls().abort(target);
      }
    } catch (IOException endedMeanwhile) {
      // Then the peer knows.
    }
    discard();
  }

  private long writeSome(TcpSocket socket, Buffers from, long offset, long length)
      throws IOException {
    if (!awaitRoom(socket)) {
      return WOULD_BLOCK;
    }
    if (!mustHold()) {
      try {
        return sent(next.write(socket, from, offset, output.allowed(length)));
      } catch (IOException failure) {
        hideOrThrow(failure);
      }
    }
    long count = hold(socket, from, offset, length);
    drain();
    return count;
  }

  private long sent(long count) {
    output.advance(count);
    return count;
  }

  /** Returns false if the call must report that it would block. */
  private boolean awaitRoom(TcpSocket socket) {
    for (drain(); isFull() && !closed; drain()) {
      if (!Pause.whileHeld(socket, FaultyConnection.HOLD_STEP_NANOS)) {
        return false;
      }
    }
    return true;
  }

  private synchronized boolean mustHold() {
    return !closed && (isHeld() || !isIdle() || output.isMetered());
  }

  /**
   * A reset empties the buffer, unless a stalled input keeps the news of it away. No write is tried
   * then, since that would use up the error that the application's next call must get.
   */
  private boolean isHeld() {
    if (plan.isLifted()) {
      hurry();
    }
    boolean held = output.heldNanos() > 0;
    if ((!held && isIdle() && !input.mayStall() && !output.isMetered()) || !isDisconnected()) {
      return held;
    }
    if (input.isStalled()) {
      return true;
    }
    output.release();
    discard();
    return false;
  }

  private boolean isDisconnected() {
    return !host.kernel().isConnected(target);
  }

  private synchronized void hideOrThrow(IOException failure) throws IOException {
    if (closed || outputShut || !input.isStalled()) {
      throw failure;
    }
    target.deferError(failure);
  }

  private synchronized long hold(TcpSocket socket, Buffers from, long offset, long length)
      throws IOException {
    if (closed || outputShut) {
      throw host.kernel().failure(socket, Kernel.Failure.BROKEN_PIPE);
    }
    if (piece == 0) {
      int kernels =
          (Integer)
              next.getOption(socket, host.kernel().anyFamily(), StandardSocketOptions.SO_SNDBUF);
      piece = Math.max(MIN_PIECE, Math.min(kernels / 8, USUAL_CAPACITY));
      capacity =
          (int)
              Math.max(Math.min(kernels, USUAL_CAPACITY), Math.min(output.window(), MAX_CAPACITY));
    }
    // A later plan's piece must fit whole, or its courier would wait under a monitor.
    int count = (int) Math.min(length, Math.max(piece, capacity - backlog.size()));
    backlog.add(from, offset, count);
    announce(false);
    courier.add(this);
    return count;
  }

  /** Returns false if the end of the stream can go at once. */
  private synchronized boolean holdEnd() {
    outputShut = true;
    announce(true);
    endDue =
        !closed
            && (!isIdle()
                || output.delaysEnd()
                || output.isStalled()
                || (isDisconnected() && input.isStalled()));
    if (endDue) {
      courier.add(this);
    }
    return endDue;
  }

  private void announce(boolean ends) {
    output.arrived(output.position() + backlog.size(), ends);
  }

  private void sendStep() throws IOException {
    long step = output.allowed(backlog.size());
    long done = 0;
    while (done < step && canSend()) {
      long count = backlog.send(calls(), target, (int) Math.min(piece, step - done));
      if (count <= 0) {
        break;
      }
      done += count;
      lastProgress = System.nanoTime();
    }
    output.advance(done);
  }

  private boolean canSend() throws IOException {
    for (SendBuffer below = lower; below != null; below = below.lower) {
      if (below.isFull()) {
        return false;
      }
    }
    return host.kernel().isWritable(target);
  }

  private void finish() throws IOException {
    if (!orphaned) {
      next.shutdown(target, SHUT_WRITE);
    }
    discard();
  }

  private synchronized void discard() {
    backlog.clear();
    endDue = false;
    try {
      if (orphaned) {
        orphaned = false;
        host.kernel().close(target);
      }
    } catch (IOException nobodyToTell) {
      // The descriptor is gone in any case.
    }
  }

  /** The layers below have forgotten a socket that is closed. */
  private SocketCalls calls() {
    return orphaned ? host.kernel() : next;
  }
}
