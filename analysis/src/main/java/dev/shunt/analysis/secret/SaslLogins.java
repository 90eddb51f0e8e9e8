package dev.shunt.analysis.secret;

/** Hides what SASL's mechanisms send, whichever protocol frames them. */
final class SaslLogins {
  private enum Secret {
    NONE,
    /** Up to a control character. */
    PASSWORD,
    BASE64
  }

  /** PLAIN's message has nothing to know it by, but comes soon after the mechanism's name. */
  private static final int REACH = 1024;

  private static final int NONCE_BYTES = 12;
  private static final int CASSANDRA_AUTH_RESPONSE = 0x0F;

  private Secret secret = Secret.NONE;
  private long plainUntil;

  /** The length of the text since a zero byte; none if anything else has come between. */
  private int sinceZero = Scan.NONE;

  /** Of RabbitMQ's AMQPLAIN, which puts a length before the password. */
  private int counted;

  void next(Scan scan) {
    int next = scan.current();
    if (counted > 0
        || (secret == Secret.PASSWORD && next >= ' ')
        || (secret == Secret.BASE64 && Scan.isBase64(next))) {
      counted = Math.max(0, counted - 1);
      scan.hide();
    } else {
      secret = secretAfter(scan);
      counted = scan.back(1) == 0 && followsPasswordField(scan) ? next : 0;
      if (namesPlain(scan)) {
        plainUntil = scan.position() + REACH;
      }
    }
    sinceZero = next == 0 ? 0 : next >= ' ' && sinceZero != Scan.NONE ? sinceZero + 1 : Scan.NONE;
  }

  private Secret secretAfter(Scan scan) {
    boolean plain = scan.position() < plainUntil;
    return switch (scan.current()) {
      case 0 -> plain && sinceZero > 0 ? Secret.PASSWORD : Secret.NONE;
      // XMPP has it as an element's text.
      case '>' -> plain ? Secret.BASE64 : Secret.NONE;
      case '=' -> scan.endsWith(",response=") || followsNonce(scan) ? Secret.BASE64 : Secret.NONE;
      default -> Secret.NONE;
    };
  }

  private static boolean namesPlain(Scan scan) {
    return scan.current() == 'N'
        ? scan.endsWith("PLAIN") && !scan.endsWith("EXPLAIN")
        : scan.current() == CASSANDRA_AUTH_RESPONSE
            && scan.beganCall(4)
            && scan.back(4) >= 3
            && scan.back(4) <= 6;
  }

  /** SCRAM's proof or its salt: either would let a password be guessed offline. */
  private static boolean followsNonce(Scan scan) {
    if (!scan.endsWith(",p=") && !scan.endsWith(",s=")) {
      return false;
    }
    for (int distance = 3; distance < 3 + NONCE_BYTES; distance++) {
      if (scan.back(distance) <= ' ' || scan.back(distance) == ',') {
        return false;
      }
    }
    return true;
  }

  private static boolean followsPasswordField(Scan scan) {
    return scan.back(4) == 'S' && scan.endsWith("PASSWORDS\0\0\0" + (char) scan.current());
  }
}
