package dev.shunt.core.perturb;

import static dev.shunt.core.SocketCalls.WOULD_BLOCK;

import dev.shunt.core.Buffers;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import java.io.IOException;

/**
 * Gives one connection's reads and writes results that a real network could give. Readiness is
 * level-triggered and each refusal happens once at an offset, so none stops progress. A fault
 * counts as fired only if it made a difference.
 */
final class LegalFaults {
  private final SocketCalls below;
  private final TcpSocket socket;
  private final Dice dice;
  private final Splitter splitter;

  // The offsets at which a call was last refused or delayed.
  private long refusedRead = -1;
  private long refusedWrite = -1;
  private long delayedRead = -1;
  private long delayedWrite = -1;

  /** Where a short read last ended, until {@link #available} has been asked there. */
  private volatile long cutRead = -1;

  private volatile long fullUntil = System.nanoTime();

  LegalFaults(SocketCalls below, TcpSocket socket, Dice dice, Splitter splitter) {
    this.below = below;
    this.socket = socket;
    this.dice = dice;
    this.splitter = splitter;
  }

  /** Reads the stream's bytes from {@code position} on. */
  long read(long position, Buffers into, long offset, long length) throws IOException {
    FaultRule empty = dice.forCall(FaultKind.EMPTY_READ, false, position);
    if (empty != null
        && socket.isNonBlockingChannel()
        && refusedRead != position
        && below.available(socket) > 0) {
      refusedRead = position;
      dice.fire(empty, ":at=" + position);
      return WOULD_BLOCK;
    }
    if (delayedRead != position) {
      delayedRead = position;
      delay(false, position);
    }
    FaultRule cut = dice.forCut(FaultKind.SHORT_READ, false, position, length);
    long allowed = cut == null ? length : dice.cutLength(cut, false, position, length);
    long count = below.read(socket, into, offset, allowed);
    if (count > 0 && count < allowed) {
      count += merge(position, into, offset + count, allowed - count);
    }
    if (cut != null && count == allowed && below.available(socket) > 0) {
      cutRead = position + count;
      dice.fire(cut, ":at=" + cutRead);
    }
    return count;
  }

  /**
   * Denies the rest of a short read once, or a {@code BufferedInputStream} would fetch it and hide
   * the fault. Not on a channel that a selector may have called ready, where 0 suggests the end.
   */
  int available(long position) throws IOException {
    if (position == cutRead && !socket.isNonBlockingChannel()) {
      cutRead = -1;
      return 0;
    }
    return below.available(socket);
  }

  long write(long position, Buffers from, long offset, long length) throws IOException {
    long allowed = allowedToWrite(position, length);
    if (allowed < 0) {
      return allowed;
    }
    FaultRule split =
        allowed > from.contiguousAt(offset) ? dice.forCall(FaultKind.SPLIT, true, position) : null;
    if (split == null) {
      return below.write(socket, from, offset, allowed);
    }
    dice.fire(split, ":at=" + position + Dice.timeKey(split));
    return splitter.write(from, offset, allowed, split.nanos);
  }

  /** How much longer the socket must seem to have no room. */
  long fullNanos() {
    return Math.max(0, fullUntil - System.nanoTime());
  }

  void makeRoom() {
    fullUntil = System.nanoTime();
  }

  /** How much of a write or a file transfer to make, or would-block. */
  long allowedToWrite(long position, long length) {
    if (delayedWrite != position) {
      delayedWrite = position;
      delay(true, position);
    }
    if (!mayFallShort()) {
      return length;
    }
    FaultRule zero = dice.forCall(FaultKind.ZERO_WRITE, true, position);
    if (zero != null && refusedWrite != position && socket.isNonBlockingChannel()) {
      refusedWrite = position;
      dice.fire(zero, ":at=" + position);
      return WOULD_BLOCK;
    }
    FaultRule cut = dice.forCut(FaultKind.SHORT_WRITE, true, position, length);
    long allowed = cut == null ? length : dice.cutLength(cut, true, position, length);
    FaultRule full = dice.forCut(FaultKind.FULL_BUFFER, true, position, length);
    long room = full == null ? length : dice.cutLength(full, true, position, length);
    if (full != null && room <= allowed) {
      dice.fire(full, ":at=" + (position + room) + Dice.timeKey(full));
      fullUntil = System.nanoTime() + full.nanos;
    } else if (cut != null) {
      dice.fire(cut, ":at=" + (position + allowed));
    } else {
      return length;
    }
    // The rest would wait for an ACK, as it never does behind a write that filled the buffer.
    splitter.nagle.suspend();
    return Math.min(allowed, room);
  }

  /**
   * For a virtual thread the JDK makes the descriptor non-blocking, and a blocking channel then
   * returns the count of the first write that takes anything.
   */
  private boolean mayFallShort() {
    return socket.isNonBlockingChannel()
        || (!socket.isBlocking()
            && Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread"));
  }

  /** Lingers after a read, and adds whatever comes meanwhile. */
  private long merge(long position, Buffers into, long offset, long room) throws IOException {
    FaultRule merge = dice.forCall(FaultKind.MERGE, false, position);
    if (merge == null) {
      return 0;
    }
    Pause.forNanos(merge.nanos);
    long count = below.available(socket) > 0 ? below.read(socket, into, offset, room) : 0;
    if (count > 0) {
      dice.fire(merge, ":at=" + position + Dice.timeKey(merge));
    }
    return Math.max(0, count);
  }

  private void delay(boolean output, long position) {
    FaultRule delay = dice.forCall(FaultKind.DELAY, output, position);
    if (delay != null) {
      dice.fire(delay, ":at=" + position + Dice.directionKey(output) + Dice.timeKey(delay));
      Pause.forNanos(delay.nanos);
    }
  }
}
