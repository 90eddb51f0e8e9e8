package dev.shunt.analysis.diff;

import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.zip.CRC32C;

/**
 * Bytes that went one way, whatever the calls that carried them: all of a side's, unless it is a
 * {@link RequestFlow}.
 */
class Flow {
  static final long UNKNOWN = -1;

  final Side side;
  final Column payload;
  final Shapes shapes;
  long length;

  private final Column blockDigests;
  private long lastDigest = UNKNOWN;

  Flow(Side side, Spool spool) {
    this.side = side;
    this.length = side.length();
    this.payload = new Column(spool);
    this.blockDigests = new Column(spool);
    this.shapes = new Shapes(spool);
  }

  /** How many bytes can be compared one by one. */
  long kept() {
    return Math.min(side.kept(), payload.size());
  }

  Place placeAt(long position) {
    return new Place(side, position, 0, byteAt(position));
  }

  final byte byteAt(long position) {
    return position < kept() ? (byte) payload.get(position) : 0;
  }

  void addPayload(TraceRecord data) {
    if (data.value(Values.STREAM_OFFSET) == payload.size()
        && payload.size() < side.payloadLimit()) {
      payload.add(data.data, 0, data.dataLength);
    }
  }

  /** Each piece has the digest of its block so far. */
  void addPlaintext(TraceRecord piece) {
    addPayload(piece);
    long end = piece.value(Values.STREAM_OFFSET) + piece.value(Values.DIGEST_LENGTH);
    long digest = piece.value(Values.DIGEST_VALUE);
    if (end == (blockDigests.longCount() + 1) * Values.BLOCK_SIZE && digest != UNKNOWN) {
      blockDigests.addLong(digest);
    } else {
      noteUnfinishedBlock(end, digest);
    }
  }

  void addDigest(TraceRecord digest) {
    long offset = digest.value(Values.STREAM_OFFSET);
    long size = digest.value(Values.DIGEST_LENGTH);
    if (size != Values.BLOCK_SIZE) {
      noteUnfinishedBlock(offset + size, digest.value(Values.DIGEST_VALUE));
    } else if (offset == blockDigests.longCount() * Values.BLOCK_SIZE) {
      blockDigests.addLong(digest.value(Values.DIGEST_VALUE));
    }
  }

  void noteUnfinishedBlock(long end, long digest) {
    if (end == length && digest != UNKNOWN) {
      lastDigest = digest;
    }
  }

  /** Whether payload or a digest stands for every byte. */
  boolean isCovered() {
    return kept() == length
        || (blockDigests.longCount() >= length / Values.BLOCK_SIZE
            && (length % Values.BLOCK_SIZE == 0 || lastDigest != UNKNOWN));
  }

  /** The blocks from here on have no digest. */
  long digestedBlocks() {
    long whole = Math.min(blockDigests.longCount(), length / Values.BLOCK_SIZE);
    boolean hasLast =
        whole == length / Values.BLOCK_SIZE
            && length % Values.BLOCK_SIZE != 0
            && lastDigest != UNKNOWN;
    return hasLast ? whole + 1 : whole;
  }

  long blockEnd(long block) {
    return Math.min(length, (block + 1) * Values.BLOCK_SIZE);
  }

  /**
   * A digest of the block's bytes beyond {@link #kept}. A CRC is linear, so the share of the kept
   * ones, which may be masked, can be taken out.
   */
  long digestBeyondPayload(long block) {
    long start = block * Values.BLOCK_SIZE;
    long digest =
        blockEnd(block) - start == Values.BLOCK_SIZE ? blockDigests.getLong(block) : lastDigest;
    long kept = kept();
    if (start >= kept) {
      return digest;
    }
    byte[] keptThenZeros = new byte[(int) (blockEnd(block) - start)];
    for (int i = 0; i < kept - start; i++) {
      keptThenZeros[i] = (byte) payload.get(start + i);
    }
    CRC32C share = new CRC32C();
    share.update(keptThenZeros);
    return digest ^ share.getValue();
  }
}
