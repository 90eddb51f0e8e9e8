package dev.shunt.analysis.secret;

import java.util.List;

/**
 * Hides the rest of a line that logs in, as in Redis's inline commands, SMTP and IMAP, and the
 * lines of Base64 with which a SASL mechanism then goes on.
 */
final class LoginLines {
  private static final List<String> IN_CAPITALS =
      List.of("AUTH ", "AUTHENTICATE ", "LOGIN ", "PASS ");
  private static final List<String> IN_ANY_CASE = List.of("auth ", "requirepass ", "masterauth ");
  private static final List<String> MECHANISMS =
      List.of("plain", "login", "xoauth2", "oauthbearer", "-md5", "scram-", "ntlm", "gssapi");

  private boolean inCommand;
  private boolean goesOn;
  private long lineStart;

  void next(Scan scan) {
    int next = scan.current();
    if (next == '\r' || next == '\n') {
      if (goesOn && !inCommand) {
        scan.hideSince(lineStart);
      }
      inCommand = false;
      lineStart = scan.position() + 1;
    } else if (inCommand) {
      inCommand = next != 0;
      goesOn |= MECHANISMS.stream().anyMatch(scan::endsWithInAnyCase);
      scan.hide();
    } else if (goesOn && Scan.isBase64(next)) {
      scan.suspect(lineStart);
    } else {
      goesOn = false;
      inCommand = next == ' ' && endsCommand(scan);
    }
  }

  private static boolean endsCommand(Scan scan) {
    for (String command : IN_CAPITALS) {
      if (scan.endsWith(command) && beginsWord(scan, command)) {
        return true;
      }
    }
    for (String command : IN_ANY_CASE) {
      if (scan.endsWithInAnyCase(command) && beginsWord(scan, command)) {
        return true;
      }
    }
    return false;
  }

  private static boolean beginsWord(Scan scan, String word) {
    int before = scan.back(word.length());
    return before == ' ' || before == '\n' || scan.beganCall(word.length() - 1);
  }
}
