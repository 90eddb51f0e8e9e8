package dev.shunt.analysis.secret;

import dev.shunt.analysis.secret.FieldValue.Syntax;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Finds a secret's name before its value, in any text: a header, a URL, a form, JSON, XML or SQL.
 * Bearer tokens and JSON web tokens name themselves.
 */
final class Fields {
  private final Name name = new Name();
  private @Nullable FieldValue value;

  /** The character before the name. */
  private int lead = '\n';

  private int previous = '\n';
  private boolean nameEnded = true;
  private boolean quoted;

  /** Whether the name follows {@code name=}, as that of a multipart form's field does. */
  private boolean namesPart;

  private boolean afterNameAttribute;

  /** How much of a {@code %XX} has been seen. */
  private int escaped;

  void next(Scan scan) {
    if (value != null && value.takes(scan)) {
      return;
    }
    value = null;
    int next = scan.current();
    if (next == '%' || (escaped == 1 && HexFormat.isHexDigit(next))) {
      escaped = next == '%' ? 1 : 2;
      return;
    }
    boolean encoded = escaped == 2 && HexFormat.isHexDigit(next);
    escaped = 0;
    if (encoded) {
      next = HexFormat.fromHexDigit(scan.back(1)) << 4 | HexFormat.fromHexDigit(next);
    }
    if (Scan.isLetterOrDigit(next)) {
      extendName(next, scan);
    } else if (nameEnded || "-_.[]".indexOf(next) < 0) {
      endName(next, encoded);
    }
    previous = next;
  }

  private void extendName(int next, Scan scan) {
    if (nameEnded) {
      name.clear();
      lead = previous;
      nameEnded = false;
      quoted = false;
      namesPart = afterNameAttribute;
      afterNameAttribute = false;
    }
    name.add(next);
    if (next == 'i'
        && (scan.endsWith("eyJhbGci") || scan.endsWith("eyJ0eXAi") || scan.endsWith("eyJraWQi"))) {
      value = new FieldValue(Syntax.PARAMETER);
    }
  }

  private void endName(int next, boolean encoded) {
    Syntax syntax = syntaxAt(next);
    if (syntax != null) {
      value = new FieldValue(encoded ? Syntax.PARAMETER : syntax);
    }
    afterNameAttribute = next == '=' ? name.is("name") : afterNameAttribute;
    nameEnded = true;
    quoted |= next == '"' || next == '\'';
    if (syntax != null || " \t\r\n\"'\\".indexOf(next) < 0) {
      name.clear();
    }
  }

  /** Null unless this character leads from a secret's name to its value. */
  private @Nullable Syntax syntaxAt(int next) {
    return switch (next) {
      case '=' ->
          name.isSecret() || (name.is("key") && (lead == '?' || lead == '&'))
              ? Syntax.PARAMETER
              : null;
      case ':' ->
          !name.isSecret()
              ? null
              : quoted ? Syntax.JSON : lead == '\n' ? Syntax.HEADER : Syntax.PHRASE;
      case '>' -> (lead == '<' || lead == ':') && name.isSecret() ? Syntax.ELEMENT : null;
      case ' ' -> !nameEnded && name.is("bearer") ? Syntax.PARAMETER : null;
      case '\'' -> previous == ' ' && (name.isSecret() || name.is("by")) ? Syntax.SQL_TEXT : null;
      case '\r' -> namesPart && name.isSecret() ? Syntax.PART : null;
      default -> null;
    };
  }
}
