package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a difference lies in one run. */
public final class Place {
  private static final int BYTES_BEFORE = 24;
  private static final int BYTES_FROM = 40;

  private final Side side;
  private final long offset;
  private final byte realByte;
  private byte[] before;
  private byte[] from;
  private boolean decoded;

  /**
   * The number, among the socket's records, of the call that is meant: -1 for none, 0 to go by
   * offset.
   */
  final long recordNumber;

  private @Nullable TraceRecord call;
  private boolean exact;

  Place(Side side, long offset, long recordNumber, byte realByte) {
    this.side = side;
    this.offset = offset;
    this.recordNumber = recordNumber;
    this.realByte = realByte;
    boolean shown = recordNumber == 0 && offset >= 0 && offset <= side.kept();
    this.before = new byte[shown ? (int) Math.min(offset, BYTES_BEFORE) : 0];
    this.from = new byte[shown ? (int) Math.min(side.kept() - offset, BYTES_FROM) : 0];
  }

  static Place endOf(Side side) {
    return new Place(side, side.length(), 0, (byte) 0);
  }

  public TracedSocket socket() {
    return side.socket();
  }

  public TracedConnection connection() {
    return Objects.requireNonNull(side.socket().connection());
  }

  /** Whether the offset is in what the socket sent, rather than in what it received. */
  public boolean isSent() {
    return side.isSent();
  }

  public long offset() {
    return offset;
  }

  /** Of the whole stream. */
  public long length() {
    return side.length();
  }

  /** Some stored bytes that lead up to the offset. */
  public byte[] bytesBefore() {
    return before.clone();
  }

  /** Some stored bytes from the offset on. */
  public byte[] bytesFrom() {
    return from.clone();
  }

  /** The call that moved the byte; where the stream ends first, the last one in its direction. */
  public @Nullable TraceRecord call() {
    return call;
  }

  /**
   * In nanoseconds since the trace began. A write counts from its start, so it precedes the read.
   */
  public long time() {
    if (call == null) {
      return side.socket().connectedTime();
    }
    return call.type.writes() ? call.time - call.duration : call.time;
  }

  /** Whether {@link #call} is the very one, rather than the last before the stream ended. */
  boolean isExact() {
    return exact;
  }

  void setCall(TraceRecord record, boolean isExact) {
    call = record.copy();
    exact = isExact;
  }

  /** Whether the byte at the offset is masked. */
  boolean isInCredential() {
    return from.length > 0 && from[0] != realByte;
  }

  /** The bytes to show are those from here to {@link #shownEnd}. */
  long shownStart() {
    return offset - BYTES_BEFORE;
  }

  long shownEnd() {
    return offset + BYTES_FROM;
  }

  /** Takes them from a record, since the bytes that were compared hold credentials. */
  void show(TraceRecord data) {
    if (!decoded) {
      copy(data, before, offset - before.length);
      copy(data, from, offset);
    }
  }

  /** The stream's own bytes would tell nothing, as where they are compressed. */
  void showDecoded(byte[] text, int position) {
    decoded = true;
    before = Arrays.copyOfRange(text, Math.max(0, position - BYTES_BEFORE), position);
    from = Arrays.copyOfRange(text, position, Math.min(text.length, position + BYTES_FROM));
  }

  private static void copy(TraceRecord data, byte[] into, long start) {
    for (int i = 0; i < into.length; i++) {
      long index = start + i - data.value(Values.STREAM_OFFSET);
      if (index >= 0 && index < data.dataLength) {
        into[i] = data.data[(int) index];
      }
    }
  }
}
