package dev.shunt.analysis.diff;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A growing array of bytes or of longs. Beyond a short head it lies in a spool, where each extent
 * is twice the one before.
 */
final class Column {
  private static final int HEAD_BYTES = 512;
  private static final int FIRST_BITS = 9;
  private static final byte[] NO_BYTES = {};
  private static final long[] NO_EXTENTS = {};

  private final Spool spool;
  private byte[] head = NO_BYTES;
  private long[] extents = NO_EXTENTS;
  private long size;

  Column(Spool spool) {
    this.spool = spool;
  }

  long size() {
    return size;
  }

  long longCount() {
    return size / Long.BYTES;
  }

  int get(long index) {
    return index < HEAD_BYTES ? head[(int) index] & 0xFF : spool.get(address(index));
  }

  long getLong(long index) {
    long at = index * Long.BYTES;
    return at < HEAD_BYTES ? ByteBuffer.wrap(head).getLong((int) at) : spool.getLong(address(at));
  }

  void add(byte[] bytes, int from, int length) {
    int done = (int) Math.max(0, Math.min(length, HEAD_BYTES - size));
    if (done > 0) {
      head =
          size + done > head.length
              ? Arrays.copyOf(head, (int) Math.min(HEAD_BYTES, 2 * size + done))
              : head;
      System.arraycopy(bytes, from, head, (int) size, done);
      size += done;
    }
    while (done < length) {
      int step = (int) Math.min(length - done, room());
      step = spool.put(address(size), bytes, from + done, step);
      size += step;
      done += step;
    }
  }

  void addLong(long value) {
    add(ByteBuffer.allocate(Long.BYTES).putLong(value).array(), 0, Long.BYTES);
  }

  /** Makes room for more, and returns how much of it is in one piece. */
  private long room() {
    if (size - HEAD_BYTES == startOf(extents.length)) {
      int added = extents.length;
      extents = Arrays.copyOf(extents, added + 1);
      extents[added] = spool.allocate(1L << (added + FIRST_BITS));
    }
    return startOf(extents.length) + HEAD_BYTES - size;
  }

  private long address(long index) {
    long beyond = index - HEAD_BYTES;
    int extent = Long.SIZE - 1 - Long.numberOfLeadingZeros((beyond >> FIRST_BITS) + 1);
    return extents[extent] + beyond - startOf(extent);
  }

  private static long startOf(int extent) {
    return ((1L << extent) - 1) << FIRST_BITS;
  }
}
