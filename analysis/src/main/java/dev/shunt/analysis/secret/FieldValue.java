package dev.shunt.analysis.secret;

import java.util.regex.Pattern;

/** Hides one value whose name was a secret's, and finds its end. */
final class FieldValue {
  /** Where the value stands, and what ends it there unless it is in quotes. */
  enum Syntax {
    HEADER(""),
    /** After a colon in the middle of a line, perhaps inside a string. */
    PHRASE("\""),
    PARAMETER("& \""),
    JSON(",}] "),
    ELEMENT("<"),
    /** Its opening quote has been seen. */
    SQL_TEXT(""),
    /** Of a multipart form, whose headers come first. */
    PART("");

    private final String endings;

    Syntax(String endings) {
      this.endings = endings;
    }
  }

  private enum State {
    BEFORE,
    BARE,
    QUOTED,
    /** SQL doubles a quote to escape it. */
    AFTER_QUOTE,
    NESTED
  }

  /** A quote that is never closed must not hide the rest of the stream. */
  private static final int MAX_LENGTH = 64 << 10;

  /** Nothing ends a form's last value but the body's length. */
  private static final Pattern NEXT_MESSAGE = Pattern.compile("[A-Z]{3,7} /|HTTP/1\\.\\d ");

  private final Syntax syntax;
  private State state;
  private int length;
  private int quote = '\'';
  private int backslashes;

  /** The backslashes before the opening quote, as in JSON that is inside a JSON string. */
  private int quoting;

  private int depth;
  private boolean inNestedString;

  FieldValue(Syntax syntax) {
    this.syntax = syntax;
    this.state = syntax == Syntax.SQL_TEXT ? State.QUOTED : State.BEFORE;
  }

  /** Returns false once the current byte lies beyond the value. */
  boolean takes(Scan scan) {
    if (++length > MAX_LENGTH && state != State.BARE) {
      return false;
    }
    boolean taken =
        switch (state) {
          case BEFORE -> begins(scan);
          case BARE -> staysBare(scan);
          case QUOTED -> staysQuoted(scan);
          case AFTER_QUOTE -> reopens(scan);
          case NESTED -> staysNested(scan);
        };
    backslashes = scan.current() == '\\' ? backslashes + 1 : 0;
    return taken;
  }

  private boolean begins(Scan scan) {
    int next = scan.current();
    if (syntax == Syntax.PART) {
      state = scan.endsWith("\r\n\r\n") ? State.BARE : state;
      return true;
    }
    if (next == ' '
        || next == '\t'
        || (syntax == Syntax.JSON && (next == '\r' || next == '\n' || next == '\\'))) {
      return true;
    }
    if ((next == '"' || next == '\'') && syntax != Syntax.HEADER && syntax != Syntax.ELEMENT) {
      state = State.QUOTED;
      quote = next;
      quoting = backslashes;
      return true;
    }
    if (syntax == Syntax.JSON && (next == '{' || next == '[')) {
      state = State.NESTED;
      depth = 1;
      return true;
    }
    state = State.BARE;
    return staysBare(scan);
  }

  private boolean staysBare(Scan scan) {
    int next = scan.current();
    if ((next < ' ' && next != '\t')
        || (syntax.endings.indexOf(next) >= 0 && !followsScheme(scan))
        || (scan.beganCall(0)
            && syntax != Syntax.HEADER
            && NEXT_MESSAGE.matcher(scan.ahead(9)).lookingAt())) {
      return false;
    }
    scan.hide();
    return true;
  }

  private static boolean followsScheme(Scan scan) {
    return scan.endsWithInAnyCase("bearer ") || scan.endsWithInAnyCase("basic ");
  }

  private boolean staysQuoted(Scan scan) {
    if (scan.current() == quote && backslashes % (2 * quoting + 2) == quoting) {
      state = State.AFTER_QUOTE;
    } else {
      scan.hide();
    }
    return scan.current() != 0;
  }

  private boolean reopens(Scan scan) {
    state = State.QUOTED;
    return scan.current() == quote && quote == '\'';
  }

  private boolean staysNested(Scan scan) {
    int next = scan.current();
    if (next == '"' && backslashes % 2 == 0) {
      inNestedString = !inNestedString;
    } else if (!inNestedString) {
      depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
    }
    if (depth > 0) {
      scan.hide();
    }
    return depth > 0;
  }
}
