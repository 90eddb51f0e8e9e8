package dev.shunt.analysis.request;

import dev.shunt.analysis.protocol.Direction;
import java.util.Arrays;

/**
 * Some of the application's bytes, as one call moved them.
 *
 * @param stored as many of them as the trace holds, with their credentials
 * @param masked the same, to show
 */
@SuppressWarnings("ArrayRecordComponent") // Moves are never compared.
record Move(
    Direction direction,
    long thread,
    long began,
    long time,
    long offset,
    long length,
    byte[] stored,
    byte[] masked) {
  boolean isWhole() {
    return stored.length == length;
  }

  /** What a request that begins at that offset shows of itself. */
  byte[] headFrom(long start) {
    int from = (int) Math.max(0, Math.min(start - offset, masked.length));
    return Arrays.copyOfRange(masked, from, Math.min(masked.length, from + Request.HEAD_BYTES));
  }

  /** With the time and the length that the call's return gives. */
  Move returned(long callBegan, long callEnded, long end) {
    return new Move(
        direction,
        thread,
        callBegan,
        callEnded,
        offset,
        Math.max(stored.length, end - offset),
        stored,
        masked);
  }
}
