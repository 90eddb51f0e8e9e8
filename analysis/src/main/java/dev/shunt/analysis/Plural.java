package dev.shunt.analysis;

import java.util.Locale;

/** A number with its noun, such as {@code 1 byte} or {@code 1,024 bytes}. */
public final class Plural {
  private Plural() {}

  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
