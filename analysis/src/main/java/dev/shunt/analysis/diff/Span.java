package dev.shunt.analysis.diff;

import dev.shunt.core.format.Values;
import org.jspecify.annotations.Nullable;

/** A flow, as a lens shows it. */
record Span(Flow flow, Lens lens) {
  /** Where two spans part. For a block, {@code length} bytes from the offsets are in doubt. */
  record Mismatch(Difference.Kind kind, long first, long second, long length) {}

  /** Whether some of its bytes are beyond the stored payload. */
  boolean isCut() {
    return flow.kept() < flow.length;
  }

  Cursor cursor() {
    return new Cursor(flow.payload, flow.kept(), lens.masks());
  }

  long hash() {
    if (lens.ignoresContent()) {
      return maskedLength();
    }
    Cursor cursor = cursor();
    long hash = 0;
    long pending = 1;
    for (int token = cursor.next(); token != Cursor.END; token = cursor.next()) {
      // Seven tokens of nine bits push the leading 1 into the sign.
      pending = pending << 9 | token;
      if (pending < 0) {
        hash = Hash.mix(hash, pending);
        pending = 1;
      }
    }
    hash = Hash.mix(Hash.mix(hash, pending), flow.length - flow.kept());
    for (long block = flow.kept() / Values.BLOCK_SIZE;
        isCut() && block < flow.digestedBlocks();
        block++) {
      hash = Hash.mix(hash, flow.digestBeyondPayload(block));
    }
    return hash;
  }

  @Nullable Mismatch mismatch(Span other) {
    if (lens.ignoresContent()) {
      long longer = maskedLength() - other.maskedLength();
      return longer == 0
          ? null
          : new Mismatch(
              Difference.Kind.LENGTH,
              Math.max(0, flow.length - Math.max(0, longer)),
              Math.max(0, other.flow.length - Math.max(0, -longer)),
              0);
    }
    Cursor mine = cursor();
    Cursor theirs = other.cursor();
    int token;
    int otherToken;
    do {
      token = mine.next();
      otherToken = theirs.next();
    } while (token == otherToken && token != Cursor.END);
    if (token != Cursor.END && otherToken != Cursor.END) {
      return new Mismatch(Difference.Kind.BYTES, mine.offset(), theirs.offset(), 0);
    }
    boolean ended = mine.offset() == flow.length;
    boolean otherEnded = theirs.offset() == other.flow.length;
    if (ended || otherEnded) {
      return ended && otherEnded
          ? null
          : new Mismatch(Difference.Kind.LENGTH, mine.offset(), theirs.offset(), 0);
    }
    // Masks of unequal lengths leave the two runs' blocks out of step.
    return token == otherToken && mine.offset() == theirs.offset()
        ? mismatchOfDigests(other.flow)
        : new Mismatch(
            Difference.Kind.BLOCK, mine.offset(), theirs.offset(), flow.length - mine.offset());
  }

  private @Nullable Mismatch mismatchOfDigests(Flow other) {
    long blocks = Math.min(flow.digestedBlocks(), other.digestedBlocks());
    for (long block = flow.kept() / Values.BLOCK_SIZE; block < blocks; block++) {
      long start = Math.max(flow.kept(), block * Values.BLOCK_SIZE);
      if (flow.blockEnd(block) == other.blockEnd(block)
          && flow.digestBeyondPayload(block) != other.digestBeyondPayload(block)) {
        return new Mismatch(Difference.Kind.BLOCK, start, start, flow.blockEnd(block) - start);
      }
    }
    long shared = Math.min(flow.length, other.length);
    return flow.length == other.length
        ? null
        : new Mismatch(Difference.Kind.LENGTH, shared, shared, 0);
  }

  private long maskedLength() {
    if (lens.masks().isEmpty()) {
      return flow.length;
    }
    long length = flow.length - flow.kept();
    for (Cursor cursor = cursor(); cursor.next() != Cursor.END; ) {
      length++;
    }
    return length;
  }
}
