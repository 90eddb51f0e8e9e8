package dev.shunt.analysis.secret;

/** Hides the strings that follow {@code AUTH}, or a secret's name, in one of Redis's arrays. */
final class RedisLogins {
  private static final int MAX_LENGTH = 1 << 20;

  private final Name word = new Name();

  /** As far as it has been read, after a dollar sign. */
  private int length = Scan.NONE;

  private int left;
  private boolean hiding;
  private int stringsDue;

  void next(Scan scan) {
    int next = scan.current();
    if (left > 0) {
      inString(scan);
    } else if (next == '$' && scan.back(1) == '\n') {
      length = 0;
    } else if (length != Scan.NONE && next >= '0' && next <= '9') {
      length = Math.min(MAX_LENGTH, 10 * length + next - '0');
    } else if (length != Scan.NONE && next == '\n') {
      beginString();
    } else if (next != '\r' && next != '\n') {
      length = Scan.NONE;
      stringsDue = 0;
    }
  }

  private void beginString() {
    hiding = stringsDue > 0;
    stringsDue = Math.max(0, stringsDue - 1);
    left = hiding || length <= Name.MAX_LENGTH ? length : 0;
    length = Scan.NONE;
    word.clear();
  }

  private void inString(Scan scan) {
    left--;
    word.add(scan.current());
    if (hiding) {
      scan.hide();
    }
    if (left == 0) {
      stringsDue = Math.max(stringsDue, secretsAfterWord());
    }
  }

  private int secretsAfterWord() {
    if (word.is("setuser")) {
      return Integer.MAX_VALUE;
    }
    if (word.is("auth") || word.is("auth2")) {
      // The user's name may come first.
      return 2;
    }
    return word.isSecret() || word.is("requirepass") || word.is("authpass") ? 1 : 0;
  }
}
