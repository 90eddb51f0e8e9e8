package dev.shunt.core.shm.ring;

import dev.shunt.core.Buffers;
import dev.shunt.core.os.Memory;
import dev.shunt.core.os.Probe;
import dev.shunt.core.os.Word;
import java.io.IOException;
import java.util.Arrays;

/**
 * Shows that what a ring's writer sends over TCP is what its reader receives. The writer posts the
 * start of one write, with its place in the stream, before the kernel has it. The reader must get
 * those bytes at that place, and not before they were posted. It invites nothing until it has.
 */
final class Sample {
  private static final int MAX_BYTES = 64;

  // Offsets in the ring's control block.
  private static final int STATE = 24;
  private static final int BYTES = 64;

  /** A posted sample's word holds its length in these bits, and its place above them. */
  private static final int LENGTH_BITS = 8;

  private static final int LENGTH_MASK = (1 << LENGTH_BITS) - 1;

  // The words that hold no sample.
  private static final long NONE = wordOf(0, 0);
  private static final long WANTED = wordOf(1, 0);
  private static final long REFUTED = wordOf(2, 0);
  private static final long DISPUTED = wordOf(3, 0);

  private final Memory memory;
  private final long control;

  // Only the reader changes these.
  private boolean asked;
  private int matched;
  private volatile boolean proven;

  Sample(Memory memory, long control) {
    this.memory = memory;
    this.control = control;
  }

  void initialise() {
    memory.putLong(control + STATE, NONE);
    memory.clear(control + BYTES, MAX_BYTES);
  }

  /** Valid at the reader's end. */
  boolean isProven() {
    return proven;
  }

  /** The reader promises to {@link #compare} every read from now on. */
  void ask() {
    if (!asked) {
      asked = true;
      memory.compareAndSetLong(control + STATE, NONE, WANTED);
    }
  }

  /**
   * Comes before a TCP write that begins at {@code place}. Returns how many bytes it has posted,
   * which is none unless the reader is asking.
   */
  int post(Buffers from, long offset, long length, long place) throws IOException {
    if (word() != WANTED) {
      return 0;
    }
    int count = (int) Math.min(MAX_BYTES, Math.min(length, from.contiguousAt(offset)));
    try {
      memory.copy(from.addressInPiece(offset), control + BYTES, count);
      new Probe(memory).require(from.addressInPiece(offset) + count - 1);
    } catch (InternalError truncated) {
      throw Ring.badAddress();
    }
    memory.compareAndSetLong(control + STATE, WANTED, wordOf(place, count));
    return count;
  }

  /** The kernel has taken less than was posted, and the next write may hold other bytes. */
  void shorten(long place, int posted, int taken) {
    memory.compareAndSetLong(
        control + STATE, wordOf(place, posted), taken == 0 ? WANTED : wordOf(place, taken));
  }

  /** Takes a TCP read that began at {@code place}. Returns false if it contradicts the sample. */
  boolean compare(Buffers read, long offset, long count, long place) {
    long word = word();
    if (!asked || word == WANTED) {
      return true;
    }
    int length = (int) word & LENGTH_MASK;
    if (!Word.isIntact(word) || length == 0 || length > MAX_BYTES) {
      return false;
    }
    long skipped = (Word.distance(word, place << LENGTH_BITS) >> LENGTH_BITS) + matched;
    if (skipped < 0) {
      return false;
    }
    int overlap = (int) Math.max(0, Math.min(count - skipped, length - matched));
    byte[] posted = new byte[overlap];
    byte[] received = new byte[overlap];
    memory.copyToArray(control + BYTES + matched, posted, 0, overlap);
    read.copyOut(offset + skipped, received, overlap);
    matched += overlap;
    boolean same = Arrays.equals(posted, received);
    proven = same && matched >= length;
    return same;
  }

  /** The two ends may not be one connection. Nothing has been lost, and they stay on TCP. */
  void refute() {
    memory.putLongRelease(control + STATE, REFUTED);
  }

  boolean isRefuted() {
    return word() == REFUTED;
  }

  /** The ends' counts have come to disagree, so the connection is about to be reset. */
  void dispute() {
    memory.putLongRelease(control + STATE, DISPUTED);
  }

  boolean isDisputed() {
    return word() == DISPUTED;
  }

  private long word() {
    return memory.getLongVolatile(control + STATE);
  }

  private static long wordOf(long place, int length) {
    return Word.of(place << LENGTH_BITS | length);
  }
}
