package dev.shunt.analysis.secret;

/**
 * Hides the proof in a client's answer to MySQL's greeting or in a change of user, and each packet
 * that goes on with that login.
 */
final class MysqlLogins {
  private enum Expected {
    NOTHING,
    USER,
    PROOF_LENGTH,
    REST,
    HEADER
  }

  /** Three bytes of length, and the packet's number within its exchange. */
  private static final int HEADER_BYTES = 4;

  /** Capabilities, a size, a character set and reserved bytes come before the user's name. */
  private static final int FIXED_BYTES = 32;

  private static final int FIRST_RESERVED = 9;

  /** MariaDB uses the last four. */
  private static final int ZERO_RESERVED = 19;

  private static final int CHANGE_USER = 0x11;
  private static final int LONG_LENGTH = 251;

  /** The server takes the numbers between those of two of the client's packets. */
  private static final int MAX_STEP = 4;

  private Expected expected = Expected.NOTHING;
  private int left;
  private int hidden;
  private int number;
  private boolean loggedIn;

  void next(Scan scan) {
    if (expected == Expected.NOTHING) {
      findLogin(scan);
      return;
    }
    left--;
    switch (expected) {
      case USER -> expected = scan.current() == 0 ? Expected.PROOF_LENGTH : expected;
      case PROOF_LENGTH -> {
        hidden = scan.current() < LONG_LENGTH ? scan.current() : left;
        expected = Expected.REST;
      }
      case REST -> {
        if (hidden-- > 0) {
          scan.hide();
        }
      }
      default -> {}
    }
    if (left <= 0 && expected == Expected.HEADER) {
      beginPacket(scan);
    } else if (left <= 0) {
      expected = Expected.HEADER;
      left = HEADER_BYTES;
    }
  }

  private void findLogin(Scan scan) {
    int start = HEADER_BYTES + FIXED_BYTES - 1;
    if (scan.back(start - 3) == 1 && scan.beganCall(start) && hasReservedBytes(scan)) {
      left = lengthAt(scan, start) - FIXED_BYTES;
      number = 1;
      loggedIn = true;
    } else if (scan.current() == CHANGE_USER && scan.back(1) == 0 && scan.beganCall(HEADER_BYTES)) {
      // PostgreSQL's messages of 17 bytes look the same, with their type as the length.
      int length = lengthAt(scan, HEADER_BYTES);
      left = loggedIn || length > 'z' ? length - 1 : 0;
      number = 0;
    }
    expected = left > 0 ? Expected.USER : Expected.NOTHING;
  }

  /** A command starts the numbers again, and so ends the login. */
  private void beginPacket(Scan scan) {
    boolean goesOn = scan.current() > number && scan.current() <= number + MAX_STEP;
    number = scan.current();
    hidden = lengthAt(scan, HEADER_BYTES - 1);
    expected = !goesOn ? Expected.NOTHING : hidden > 0 ? Expected.REST : Expected.HEADER;
    left = !goesOn ? 0 : hidden > 0 ? hidden : HEADER_BYTES;
  }

  private static boolean hasReservedBytes(Scan scan) {
    for (int i = FIRST_RESERVED; i < FIRST_RESERVED + ZERO_RESERVED; i++) {
      if (scan.back(FIXED_BYTES - 1 - i) != 0) {
        return false;
      }
    }
    // The capabilities have this bit from MySQL 4.1 on.
    return (scan.back(FIXED_BYTES - 2) & 2) != 0;
  }

  /** 0 for one that is too long to be a login's. */
  private static int lengthAt(Scan scan, int distance) {
    return scan.back(distance - 2) != 0 ? 0 : scan.back(distance) | scan.back(distance - 1) << 8;
  }
}
