package dev.shunt.analysis.diff;

import dev.shunt.analysis.secret.Masking;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The content of one request or of its answer, which knows where in its stream each piece lay. */
final class RequestFlow extends Flow {
  private static final int FIELDS = 3;

  /** So much is masked as one text. */
  private static final int MAX_MASKED = 1 << 20;

  /**
   * For each: its position here, its offset in the stream, and whether it stands there as it is.
   */
  private final @Nullable Column pieces;

  private final boolean reveals;

  /** How far the stream had come when the request began. */
  private final long start;

  RequestFlow(Side side, long start, boolean locates, boolean reveals, Spool spool) {
    super(side, spool);
    this.length = 0;
    this.start = start;
    this.reveals = reveals;
    this.pieces = locates ? new Column(spool) : null;
  }

  void add(ByteBuffer bytes, long count, long offset, boolean verbatim) {
    if (pieces != null && count > 0) {
      pieces.addLong(length);
      pieces.addLong(offset);
      pieces.addLong(verbatim ? 1 : 0);
    }
    if (payload.size() == length) {
      payload.add(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    }
    length += count;
  }

  @Override
  long kept() {
    return payload.size();
  }

  @Override
  Place placeAt(long position) {
    Column all = Objects.requireNonNull(pieces);
    long piece = all.longCount() - FIELDS;
    while (piece > 0 && all.getLong(piece) > position) {
      piece -= FIELDS;
    }
    if (piece < 0) {
      return new Place(side, start, -1, (byte) 0);
    }
    boolean verbatim = all.getLong(piece + 2) != 0;
    Place place =
        new Place(
            side,
            all.getLong(piece + 1) + (verbatim ? position - all.getLong(piece) : 0),
            0,
            byteAt(position));
    if (!verbatim && position <= Math.min(kept(), MAX_MASKED)) {
      byte[] text = new byte[(int) Math.min(kept(), position + MAX_MASKED)];
      for (int i = 0; i < text.length; i++) {
        text[i] = byteAt(i);
      }
      if (!reveals) {
        Masking.apply(text);
      }
      place.showDecoded(text, (int) position);
    }
    return place;
  }
}
