package dev.shunt.core.redirect;

import dev.shunt.core.Buffers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** First bytes which show that a connection would not work through a Unix socket. */
enum Opening {
  /** Redis and PostgreSQL speak no TLS there. */
  TLS("its client begins with TLS, which servers seldom speak on a Unix socket"),

  /**
   * The server's greeting must decide, since the client's answer is bound to it. It does not tell
   * how the account logs in, nor whether the client will ask for TLS.
   */
  MYSQL("MySQL expects a password in clear there, and denies a client that believes it is on TCP");

  private static final int MYSQL_HEADER = 4;
  private static final byte MYSQL_VERSION = 10;
  private static final byte[] TLS_HANDSHAKE = {0x16, 3};

  final String obstacle;

  Opening(String obstacle) {
    this.obstacle = obstacle;
  }

  static @Nullable Opening ofClient(Buffers bytes, long offset, long length) {
    return beginsLike(TLS_HANDSHAKE, bytes, offset, length) ? TLS : null;
  }

  /**
   * @param arrived the size of the server's first message, of which the bytes may be only a part
   */
  static @Nullable Opening ofServer(Buffers bytes, long offset, long length, long arrived) {
    long size = arrived - MYSQL_HEADER;
    byte[] greeting = {(byte) size, (byte) (size >> 8), 0, 0, MYSQL_VERSION};
    return size > 0 && beginsLike(greeting, bytes, offset, length) ? MYSQL : null;
  }

  /** Too few bytes to tell count as a match, since TCP always works. */
  private static boolean beginsLike(byte[] pattern, Buffers bytes, long offset, long length) {
    byte[] start = new byte[(int) Math.min(pattern.length, length)];
    bytes.copyOut(offset, start, start.length);
    return Arrays.equals(start, 0, start.length, pattern, 0, start.length);
  }
}
