package dev.shunt.core.options;

import java.util.BitSet;

/** Ports and ranges of ports, typed as {@code 5432+9000-9100}. */
public final class PortSet {
  static final int MAX_PORT = 65535;

  private final BitSet ports = new BitSet();

  public PortSet(Setting setting) {
    for (String range : setting.text().replace(',', '+').split("\\+", -1)) {
      int dash = range.indexOf('-');
      int first = port(dash < 0 ? range : range.substring(0, dash));
      int last = dash < 0 ? first : port(range.substring(dash + 1));
      if (first < 1 || last < first || last > MAX_PORT) {
        throw setting.invalid("expected ports from 1 to 65535, such as 5432+9000-9100");
      }
      ports.set(first, last + 1);
    }
  }

  boolean contains(int port) {
    return ports.get(port);
  }

  public boolean containsEither(int localPort, int peerPort) {
    return ports.get(localPort) || ports.get(peerPort);
  }

  /** Negative for what is not a number. */
  static int port(String text) {
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException notANumber) {
      return -1;
    }
  }
}
