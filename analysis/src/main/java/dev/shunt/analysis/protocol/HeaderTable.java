package dev.shunt.analysis.protocol;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http2.DefaultHttp2HeadersDecoder;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import java.io.ByteArrayOutputStream;

/** Decompresses one direction's headers, by Netty's HPACK. */
final class HeaderTable {
  /** The name of a field that entered the table before the trace began. */
  static final String UNKNOWN = "?";

  private static final int MAX_BYTES = 1 << 20;

  /** Sets the table's size to 65,536 (RFC 7541, 6.3). One that is too large resolves the same. */
  private static final byte[] ENLARGE = {0x3F, (byte) 0xE1, (byte) 0xFF, 0x03};

  private static final byte[] UNKNOWN_FIELD = {0x40, 1, '?', 0};
  private static final int UNKNOWN_FIELDS = 512;

  private final DefaultHttp2HeadersDecoder decoder =
      new DefaultHttp2HeadersDecoder(false, MAX_BYTES);

  /**
   * In mid-stream, placeholders stand for the older fields, so that the newer ones still resolve.
   */
  HeaderTable(boolean midStream) {
    try {
      decoder.maxHeaderTableSize(MAX_BYTES);
    } catch (Http2Exception impossible) {
      throw new IllegalStateException(impossible);
    }
    ByteArrayOutputStream block = new ByteArrayOutputStream();
    block.writeBytes(ENLARGE);
    for (int i = 0; midStream && i < UNKNOWN_FIELDS; i++) {
      block.writeBytes(UNKNOWN_FIELD);
    }
    decode(block.toByteArray());
  }

  Http2Headers decode(byte[] block) {
    try {
      return decoder.decodeHeaders(1, Unpooled.wrappedBuffer(block));
    } catch (Http2Exception damaged) {
      throw new IllegalArgumentException(damaged);
    }
  }
}
