package dev.shunt.analysis.protocol;

import java.nio.ByteBuffer;

/**
 * HTTP/2's framing (RFC 9113). It is apart from the decoder so that recognising it needs no Netty.
 */
final class Http2Frames {
  static final String PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
  static final int HEADER = 9;

  static final int DATA = 0;
  static final int HEADERS = 1;
  static final int RST_STREAM = 3;
  static final int SETTINGS = 4;
  static final int PUSH_PROMISE = 5;
  static final int PING = 6;
  static final int GOAWAY = 7;
  static final int CONTINUATION = 9;
  private static final int LAST_TYPE = 0x10;

  static final int END_STREAM = 1;
  static final int END_HEADERS = 4;
  static final int PADDED = 8;
  static final int PRIORITY = 0x20;

  private Http2Frames() {}

  static boolean opens(ByteBuffer first) {
    return first.limit() >= PREFACE.length()
        && first.get(0) == 'P'
        && Bytes.text(first.slice(0, PREFACE.length())).equals(PREFACE);
  }

  /** Whether the bytes are whole frames, of which one begins a client's request. */
  static boolean goesOn(ByteBuffer first) {
    boolean asks = false;
    int at = 0;
    while (at + HEADER <= first.limit() && isSound(first, at)) {
      asks |=
          first.get(at + 3) == HEADERS
              && (first.get(at + 4) & END_HEADERS) != 0
              && first.getInt(at + 5) % 2 == 1;
      at += HEADER + (first.getInt(at) >>> 8);
    }
    return asks && at == first.limit();
  }

  static boolean isSound(ByteBuffer bytes, int at) {
    int stream = bytes.getInt(at + 5);
    int type = bytes.get(at + 3);
    return switch (type) {
      case DATA, HEADERS, RST_STREAM, PUSH_PROMISE, CONTINUATION -> stream > 0;
      case SETTINGS, PING, GOAWAY -> stream == 0;
      default -> type > 0 && type <= LAST_TYPE && stream >= 0;
    };
  }
}
