package dev.shunt.analysis.protocol;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Reads the fields of a message. Text is one char for each byte. */
final class Bytes {
  /** A name is cut off here. */
  static final int MAX_NAME = 4096;

  private Bytes() {}

  /** The next so many, which the buffer then has behind it. */
  static ByteBuffer take(ByteBuffer from, int count) {
    ByteBuffer taken = from.slice(from.position(), count);
    from.position(from.position() + count);
    return taken;
  }

  /** Up to a zero byte, which is passed, or to the end. */
  static ByteBuffer terminated(ByteBuffer from) {
    int end = from.position();
    while (end < from.limit() && from.get(end) != 0) {
      end++;
    }
    ByteBuffer text = take(from, end - from.position());
    from.position(Math.min(end + 1, from.limit()));
    return text;
  }

  /** Leaves the buffer as it is. */
  static String text(ByteBuffer bytes) {
    return new String(
        bytes.array(),
        bytes.arrayOffset() + bytes.position(),
        bytes.remaining(),
        StandardCharsets.ISO_8859_1);
  }

  static String name(ByteBuffer bytes) {
    return text(bytes.slice(bytes.position(), Math.min(bytes.remaining(), MAX_NAME)));
  }
}
