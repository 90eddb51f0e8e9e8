package dev.shunt.analysis.protocol;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Cuts one direction into frames, each a header of known size that gives its body's length. */
abstract class Framer {
  /** So much of a body comes in one piece. The rest of a longer one comes as it arrives. */
  static final int FIRST_PIECE = 256 << 10;

  private static final int MAX_HEADER = 9;
  private static final byte[] NO_BYTES = {};

  /** Of the present frame, from index 0. */
  final ByteBuffer header = ByteBuffer.allocate(MAX_HEADER);

  /** Where the present frame begins in the stream, and its body's length. */
  long start;

  long length;

  private boolean inBody;
  private long done;
  private byte[] gathered = NO_BYTES;

  abstract int headerLength();

  /** The header is whole. Returns the body's length. */
  abstract long begin();

  /** Comes once for each frame. The buffer's index 0 lies at that offset. */
  abstract void body(ByteBuffer body, long offset);

  abstract void rest(ByteBuffer bytes, long offset);

  abstract void end();

  final void next(ByteBuffer bytes, long offset) {
    long base = offset - bytes.position();
    while (bytes.hasRemaining() || (inBody && done == length)) {
      if (inBody) {
        continueBody(bytes, base);
        continue;
      }
      start = header.position() == 0 ? base + bytes.position() : start;
      header.put(
          Bytes.take(bytes, Math.min(bytes.remaining(), headerLength() - header.position())));
      if (header.position() == headerLength()) {
        length = begin();
        Undecodable.unless(length >= 0);
        inBody = true;
        done = 0;
      }
    }
  }

  private void continueBody(ByteBuffer bytes, long base) {
    int first = (int) Math.min(length, FIRST_PIECE);
    long offset = base + bytes.position();
    if (done == 0 && bytes.remaining() >= first) {
      done = first;
      body(Bytes.take(bytes, first), offset);
    } else if (done < first) {
      int step = (int) Math.min(bytes.remaining(), first - done);
      if (gathered.length < done + step) {
        gathered = Arrays.copyOf(gathered, (int) Math.min(first, 2 * (done + step)));
      }
      bytes.get(gathered, (int) done, step);
      done += step;
      if (done == first) {
        body(ByteBuffer.wrap(gathered, 0, first).slice(), start + header.position());
        gathered = NO_BYTES;
      }
    } else {
      int step = (int) Math.min(bytes.remaining(), length - done);
      done += step;
      rest(Bytes.take(bytes, step), offset);
    }
    if (done == length) {
      end();
      inBody = false;
      header.clear();
    }
  }
}
