package dev.shunt.core.format;

import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32C;

/** Turns records into bytes, in one array that it reuses. */
@SuppressWarnings("EnumOrdinal") // The format fixes the order.
final class RecordEncoder {
  final byte[] bytes = new byte[Layout.MAX_LENGTH_BYTES + Layout.MAX_BODY + Layout.CHECKSUM_SIZE];

  /** The last record lies from here to {@link #end}. */
  int start;

  int end;

  private final CRC32C checksum = new CRC32C();
  private long lastTime;

  /** The position is passed along, since a field would be stored and loaded for every byte. */
  void encode(TraceRecord record) {
    int at = Layout.MAX_LENGTH_BYTES;
    bytes[at++] = (byte) record.type.code;
    bytes[at++] = (byte) record.phase.ordinal();
    at = putSigned(at, record.time - lastTime);
    lastTime = record.time;
    at = putUnsigned(at, record.thread);
    at = putUnsigned(at, record.subject);
    if (record.hasResult()) {
      at = putUnsigned(at, record.duration);
      at = putSigned(at, record.result);
    }
    at = putUnsigned(at, record.valueCount());
    for (int i = 0; i < record.valueCount(); i++) {
      at = putSigned(at, record.value(i));
    }
    at = putUnsigned(at, record.dataLength);
    if (record.dataLength > 0) {
      at = put(at, record.data, record.dataLength);
    }
    if (!record.error.isEmpty()) {
      String error =
          record.error.substring(0, Math.min(record.error.length(), Layout.MAX_ERROR_CHARS));
      byte[] text = error.getBytes(StandardCharsets.UTF_8);
      at = put(at, text, text.length);
    }
    frame(at);
  }

  /** Puts the body's length before it, and the checksum of both after it. */
  private void frame(int bodyEnd) {
    int length = bodyEnd - Layout.MAX_LENGTH_BYTES;
    start = Layout.MAX_LENGTH_BYTES - (length < 1 << 7 ? 1 : length < 1 << 14 ? 2 : 3);
    putUnsigned(start, length);
    checksum.reset();
    checksum.update(bytes, start, bodyEnd - start);
    long value = checksum.getValue();
    for (int i = 0; i < Layout.CHECKSUM_SIZE; i++) {
      bytes[bodyEnd + i] = (byte) (value >>> (8 * i));
    }
    end = bodyEnd + Layout.CHECKSUM_SIZE;
  }

  private int put(int at, byte[] source, int length) {
    System.arraycopy(source, 0, bytes, at, length);
    return at + length;
  }

  private int putSigned(int at, long value) {
    return putUnsigned(at, (value << 1) ^ (value >> 63));
  }

  private int putUnsigned(int from, long value) {
    int at = from;
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      bytes[at++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[at] = (byte) rest;
    return at + 1;
  }
}
