package dev.shunt.analysis.secret;

/** Hides the body of a {@code p} message, which carries a password, its hash or a step of SASL. */
final class PostgresLogins {
  private int left;

  void next(Scan scan) {
    if (left > 0) {
      left--;
      scan.hide();
    } else if (scan.back(4) == 'p' && scan.beganCall(4) && scan.back(3) == 0 && scan.back(2) == 0) {
      left = (scan.back(1) << 8 | scan.current()) - Integer.BYTES;
    }
  }
}
