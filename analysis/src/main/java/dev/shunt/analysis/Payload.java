package dev.shunt.analysis;

import java.util.HexFormat;

/** A connection's bytes as text that is safe on a terminal. */
public final class Payload {
  private static final HexFormat HEX = HexFormat.of();

  private Payload() {}

  /** The first bytes of a message of this length, in quotes. */
  public static String quoted(byte[] head, long length) {
    return '"' + escaped(head) + (head.length < length ? "\"..." : "\"");
  }

  /** Printable ASCII, with C's escapes for the rest and for the double quote. */
  public static String escaped(byte[] bytes) {
    StringBuilder out = new StringBuilder(bytes.length + 16);
    for (byte next : bytes) {
      switch (next) {
        case '\n' -> out.append("\\n");
        case '\r' -> out.append("\\r");
        case '\t' -> out.append("\\t");
        case '\\', '"' -> out.append('\\').append((char) next);
        default -> {
          if (next >= ' ' && next <= '~') {
            out.append((char) next);
          } else {
            HEX.toHexDigits(out.append("\\x"), next);
          }
        }
      }
    }
    return out.toString();
  }
}
