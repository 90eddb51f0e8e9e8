package dev.shunt.cli.io;

import dev.shunt.core.text.Text;
import java.util.HexFormat;

/** Makes what a trace holds safe for a terminal. Markup needs its own escaping on top. */
public final class Escape {
  private static final HexFormat HEX = HexFormat.of();

  private Escape() {}

  /** For names, errors and paths. */
  public static String text(String raw) {
    return Text.printable(raw);
  }

  /** Two digits a byte, with nothing between. */
  public static String hex(byte[] bytes, int from, int to) {
    return HEX.formatHex(bytes, from, to);
  }
}
