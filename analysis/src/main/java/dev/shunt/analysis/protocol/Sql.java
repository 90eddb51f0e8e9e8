package dev.shunt.analysis.protocol;

import java.util.regex.Pattern;

/** What PostgreSQL and MySQL have in common. */
final class Sql {
  private static final Pattern SETUP =
      Pattern.compile(
          "(?is)\\s*+(/\\*.*?\\*/\\s*+)?(set|show|begin|start transaction|discard|deallocate|reset|select\\s++@@)\\b");
  private static final Pattern LIST = Pattern.compile("\\?(?:, ?\\?)++");
  private static final Pattern ROWS = Pattern.compile("(\\(\\?(?:, \\.\\.\\.)?\\))(?:, ?\\1)++");

  private Sql() {}

  /** A driver reads the catalogue once on each connection. */
  static Exchange.Role roleOf(String sql) {
    if (sql.isBlank() || sql.startsWith("/* ping */")) {
      return Exchange.Role.PROBE;
    }
    return SETUP.matcher(sql).lookingAt() || sql.contains("pg_catalog.pg_")
        ? Exchange.Role.SETUP
        : Exchange.Role.WORK;
  }

  /**
   * @param escapes whether a backslash escapes, and double quotes hold a text too
   */
  static String shapeOf(String sql, boolean escapes) {
    StringBuilder shape = new StringBuilder(sql.length());
    for (int at = 0; at < sql.length(); ) {
      char next = sql.charAt(at);
      char before = shape.isEmpty() ? ' ' : shape.charAt(shape.length() - 1);
      if (next == '\'' || (escapes && next == '"')) {
        at = endOfText(sql, at, escapes);
        shape.append(before == '?' ? "" : "?");
      } else if (sql.startsWith("/*", at)) {
        int end = sql.indexOf("*/", at);
        at = end < 0 ? sql.length() : end + 2;
      } else if ((Character.isDigit(next)
              || (next == '$' && at + 1 < sql.length() && Character.isDigit(sql.charAt(at + 1))))
          && !Character.isJavaIdentifierPart(before)) {
        do {
          at++;
        } while (at < sql.length()
            && (Character.isLetterOrDigit(sql.charAt(at)) || sql.charAt(at) == '.'));
        shape.append('?');
      } else {
        shape.append(
            !Character.isWhitespace(next) ? String.valueOf(next) : before == ' ' ? "" : " ");
        at++;
      }
    }
    return ROWS.matcher(LIST.matcher(shape).replaceAll("?, ...")).replaceAll("$1, ...").strip();
  }

  private static int endOfText(String sql, int start, boolean escapes) {
    int at = start + 1;
    while (at < sql.length() && sql.charAt(at) != sql.charAt(start)) {
      at += escapes && sql.charAt(at) == '\\' ? 2 : 1;
    }
    return at + 1;
  }
}
