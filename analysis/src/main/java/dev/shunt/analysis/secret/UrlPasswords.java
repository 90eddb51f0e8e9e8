package dev.shunt.analysis.secret;

/** Hides the password in {@code scheme://user:password@host}. */
final class UrlPasswords {
  private boolean inAuthority;

  /** Of what follows the colon, which is a port unless an at sign comes. */
  private long start = Scan.NONE;

  void next(Scan scan) {
    int next = scan.current();
    if (!inAuthority) {
      inAuthority = next == '/' && (scan.endsWith("://") || scan.endsWith(":\\/\\/"));
    } else if (next <= ' ' || next == '/' || next == '"') {
      inAuthority = false;
      start = Scan.NONE;
    } else if (start == Scan.NONE) {
      start = next == ':' ? scan.position() + 1 : Scan.NONE;
    } else {
      if (next == '@') {
        scan.hideSince(start);
      }
      scan.suspect(start);
    }
  }
}
