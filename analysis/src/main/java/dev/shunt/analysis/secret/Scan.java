package dev.shunt.analysis.secret;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A place in a stream, with the real bytes that led up to it. */
final class Scan {
  /** For a place that is not set, and for a byte before the stream's start. */
  static final int NONE = -1;

  private static final byte MASK = '*';
  private static final byte[] NO_BYTES = {};

  private final byte[] recent = new byte[Long.SIZE];

  /** One bit for each recent byte, the current one lowest. */
  private long firstOfCall;

  private long position = NONE;
  private byte[] call = NO_BYTES;
  private int length;
  private int index;
  private int current;

  void begin(byte[] data, int count) {
    call = data;
    length = count;
    index = NONE;
  }

  /** Returns false at the end of the call. */
  boolean advance() {
    if (++index >= length) {
      call = NO_BYTES;
      return false;
    }
    current = call[index] & 0xFF;
    recent[(int) ++position & (recent.length - 1)] = call[index];
    firstOfCall = firstOfCall << 1 | (index == 0 ? 1 : 0);
    return true;
  }

  long position() {
    return position;
  }

  int current() {
    return current;
  }

  /** The byte so many places before the current one, up to 63. */
  int back(int distance) {
    return distance > position
        ? NONE
        : recent[(int) (position - distance) & (recent.length - 1)] & 0xFF;
  }

  /** Whether that byte was the first of a call, as that of a message is. */
  boolean beganCall(int distance) {
    return (firstOfCall >>> distance & 1) != 0;
  }

  boolean endsWith(String text) {
    for (int distance = 0; distance < text.length(); distance++) {
      if (back(distance) != text.charAt(text.length() - 1 - distance)) {
        return false;
      }
    }
    return true;
  }

  boolean endsWithInAnyCase(String lowerCase) {
    for (int distance = 0; distance < lowerCase.length(); distance++) {
      if (Character.toLowerCase(back(distance))
          != lowerCase.charAt(lowerCase.length() - 1 - distance)) {
        return false;
      }
    }
    return true;
  }

  /** Some of this call's bytes, from the current one on. */
  String ahead(int count) {
    return new String(call, index, Math.min(count, length - index), StandardCharsets.ISO_8859_1);
  }

  void hide() {
    call[index] = MASK;
  }

  /** Hides from that position up to the current byte, which stays. */
  void hideSince(long start) {
    Arrays.fill(call, (int) Math.max(0, index - (position - start)), index, MASK);
  }

  /**
   * Only a later byte will show whether those from that position on are secret. If the call ends
   * first, they are taken to be.
   */
  void suspect(long start) {
    if (index == length - 1) {
      hideSince(start);
      hide();
    }
  }

  static boolean isLetterOrDigit(int next) {
    return next < 128 && Character.isLetterOrDigit(next);
  }

  static boolean isBase64(int next) {
    return isLetterOrDigit(next) || next == '+' || next == '/' || next == '=';
  }
}
