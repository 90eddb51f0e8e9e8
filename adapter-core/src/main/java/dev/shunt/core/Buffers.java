package dev.shunt.core;

import dev.shunt.core.os.Memory;
import java.io.IOException;
import java.util.Objects;

/**
 * The record of one read or write: its memory, addressed as one run of bytes whether it is a single
 * buffer or an {@code iovec} array, and what the layers did with it. A socket reuses one for each
 * direction, so a call allocates nothing.
 */
public final class Buffers {
  /** An {@code iovec} is two native words, base then length. */
  public static final int IOVEC_SIZE = 16;

  public static final int IOVEC_LENGTH = 8;

  private final Memory memory;

  /** The {@code iovec} array, or 0 for a single buffer. */
  private long vector;

  private int pieces;
  private long length;
  private long ringBytes;
  private boolean timed;
  private long timedFrom;

  // The piece last sought. Callers move forwards, so seeking from here is linear overall.
  private int piece;
  private long pieceAddress;
  private long pieceStart;
  private long pieceEnd;

  public Buffers(Memory memory) {
    this.memory = memory;
  }

  /** Begins the record of a plain read or write. */
  public Buffers wrap(long address, int length) {
    this.vector = 0;
    this.pieces = 1;
    this.length = length;
    this.ringBytes = 0;
    this.timed = false;
    this.piece = 0;
    this.pieceAddress = address;
    this.pieceStart = 0;
    this.pieceEnd = length;
    return this;
  }

  /** Begins the record of a scatter or gather. No entry is empty. */
  public Buffers wrapVector(long vector, int pieces) {
    this.vector = vector;
    this.pieces = pieces;
    this.length = 0;
    this.ringBytes = 0;
    this.timed = false;
    for (int i = 0; i < pieces; i++) {
      length += memory.getLong(entry(i) + IOVEC_LENGTH);
    }
    enterPiece(0, 0);
    return this;
  }

  public long length() {
    return length;
  }

  public boolean isVector() {
    return vector != 0;
  }

  public int pieces() {
    return pieces;
  }

  /** How many of this call's bytes crossed a ring. */
  public long ringBytes() {
    return ringBytes;
  }

  public void addRingBytes(long count) {
    ringBytes += count;
  }

  /** How long the call has taken since this was first asked. A quick one never reads the clock. */
  public long elapsedNanos() {
    long now = System.nanoTime();
    timedFrom = timed ? timedFrom : now;
    timed = true;
    return now - timedFrom;
  }

  public long addressAt(long offset) {
    seek(offset);
    return addressInPiece(offset);
  }

  /** The same just after {@link #contiguousAt} of that offset, with less for the JIT to compile. */
  public long addressInPiece(long offset) {
    return pieceAddress + offset - pieceStart;
  }

  /** How many bytes lie between {@code offset} and the end of its piece. */
  public long contiguousAt(long offset) {
    seek(offset);
    return pieceEnd - offset;
  }

  /** Fills the start of the array. */
  public void copyOut(long offset, byte[] to, int count) {
    Objects.checkFromIndexSize(0, count, to.length);
    for (int done = 0; done < count; ) {
      int step = (int) Math.min(count - done, contiguousAt(offset + done));
      memory.copyToArray(addressAt(offset + done), to, done, step);
      done += step;
    }
  }

  /** A {@code readv} or {@code writev}. */
  public interface VectorCall {
    long call(TcpSocket socket, Buffers buffers, long vector, int pieces) throws IOException;
  }

  /** Makes one vector call on a range, trimming the outer entries in place while it lasts. */
  public long callOnRange(VectorCall call, TcpSocket socket, long offset, long count)
      throws IOException {
    seek(offset);
    int firstPiece = piece;
    long first = entry(piece);
    long firstAddress = pieceAddress;
    long firstLength = pieceEnd - pieceStart;
    long skipped = offset - pieceStart;
    seek(offset + count - 1);
    long last = entry(piece);
    long lastLength = pieceEnd - pieceStart;
    memory.putLong(last + IOVEC_LENGTH, offset + count - pieceStart);
    memory.putLong(first, firstAddress + skipped);
    memory.putLong(first + IOVEC_LENGTH, memory.getLong(first + IOVEC_LENGTH) - skipped);
    try {
      return call.call(socket, this, first, piece - firstPiece + 1);
    } finally {
      memory.putLong(first, firstAddress);
      memory.putLong(first + IOVEC_LENGTH, firstLength);
      memory.putLong(last + IOVEC_LENGTH, lastLength);
    }
  }

  private void seek(long offset) {
    if (offset >= pieceStart && offset < pieceEnd) {
      return;
    }
    if (offset < 0 || offset >= length) {
      throw new IndexOutOfBoundsException(offset);
    }
    if (offset < pieceStart) {
      enterPiece(0, 0);
    }
    while (offset >= pieceEnd) {
      enterPiece(piece + 1, pieceEnd);
    }
  }

  private void enterPiece(int index, long start) {
    piece = index;
    pieceAddress = memory.getLong(entry(index));
    pieceStart = start;
    pieceEnd = start + memory.getLong(entry(index) + IOVEC_LENGTH);
  }

  private long entry(int index) {
    return vector + (long) index * IOVEC_SIZE;
  }
}
