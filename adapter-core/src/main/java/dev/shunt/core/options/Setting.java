package dev.shunt.core.options;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.attribute.GroupPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One value as typed, and its readings. No regular expression or lambda: this runs at every JVM's
 * start.
 */
public final class Setting {
  private static final List<String> TRUE_WORDS = List.of("true", "yes", "on", "1");
  private static final List<String> FALSE_WORDS = List.of("false", "no", "off", "0");
  private static final String SIZE_PREFIXES = "kmgt";

  private final String origin;
  private final String text;

  /**
   * @param origin the key as the user knows it, such as {@code ring} or {@code SHUNT_RING}
   */
  public Setting(String origin, String text) {
    this.origin = origin;
    this.text = text.strip();
  }

  /** One of several values that this one joins. */
  Setting part(String part) {
    return new Setting(origin, part);
  }

  public String text() {
    if (text.isEmpty()) {
      throw invalid("expected a value");
    }
    return text;
  }

  public boolean bool() {
    String word = lowerCase();
    if (TRUE_WORDS.contains(word) || FALSE_WORDS.contains(word)) {
      return TRUE_WORDS.contains(word);
    }
    throw notAmong(List.of("true", "false"));
  }

  public <E extends Enum<E>> E choice(E[] choices) {
    List<String> words = new ArrayList<>();
    for (E choice : choices) {
      words.add(choice.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }
    int index = words.indexOf(lowerCase());
    if (index < 0) {
      throw notAmong(words);
    }
    return choices[index];
  }

  public long integer(long min, long max) {
    try {
      long value = Long.parseLong(text);
      if (value >= min && value <= max) {
        return value;
      }
    } catch (NumberFormatException notANumber) {
      throw invalid("expected a whole number");
    }
    throw invalid("expected a whole number from " + min + " to " + max);
  }

  /** Reads {@code 0.1} and {@code 10%} alike. */
  public double fraction() {
    try {
      boolean percent = text.endsWith("%");
      double value =
          percent
              ? Double.parseDouble(text.substring(0, text.length() - 1)) / 100
              : Double.parseDouble(text);
      if (value >= 0 && value <= 1) {
        return value;
      }
    } catch (NumberFormatException notANumber) {
      // The same advice applies.
    }
    throw invalid("expected a number from 0 to 1");
  }

  /** Reads {@code 64k}, {@code 64K}, {@code 64KB}, {@code 64KiB} and {@code 65536} alike. */
  public long bytes() {
    String expected = "expected a size such as 65536, 64k, 16m or 1g";
    String unit = unit();
    if (unit.isEmpty() || unit.equals("b")) {
      return scaled(1, expected);
    }
    int power = SIZE_PREFIXES.indexOf(unit.charAt(0)) + 1;
    if (power == 0 || !List.of("", "b", "i", "ib").contains(unit.substring(1))) {
      throw invalid(expected);
    }
    return scaled(1L << (10 * power), expected);
  }

  public long nanos() {
    String expected = "expected a duration with a unit, such as 500ns, 100us, 5ms, 2s or 1m";
    long unit =
        switch (unit()) {
          case "ns" -> 1;
          case "us", "µs", "μs" -> 1_000;
          case "ms" -> 1_000_000;
          case "s", "sec" -> 1_000_000_000;
          case "m", "min" -> 60_000_000_000L;
          case "h" -> 3_600_000_000_000L;
          default -> throw invalid(expected);
        };
    return scaled(unit, expected);
  }

  /** Reads a Unix group's name, or its number. */
  public GroupPrincipal group() {
    try {
      if (!text().startsWith("-")) {
        return FileSystems.getDefault()
            .getUserPrincipalLookupService()
            .lookupPrincipalByGroupName(text);
      }
    } catch (IOException unknown) {
      // The same advice applies.
    }
    throw invalid("no group has that name");
  }

  /** The text's UTF-8, one char for each byte, where {@code %3A} and the like stand for any. */
  String escapedBytes() {
    String bytes = new String(text().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    try {
      return URLDecoder.decode(bytes.replace("+", "%2B"), StandardCharsets.ISO_8859_1);
    } catch (IllegalArgumentException malformed) {
      throw invalid("expected two hexadecimal digits after each %; write %25 for the sign itself");
    }
  }

  String escapedText() {
    return new String(escapedBytes().getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
  }

  public OptionException invalid(String problem) {
    return new OptionException("bad value '" + text + "' for " + origin + ": " + problem);
  }

  private OptionException notAmong(List<String> words) {
    String near = Spelling.near(text, words);
    return invalid(
        (near == null ? "it" : "did you mean '" + near + "'? It")
            + " takes "
            + String.join(", ", words));
  }

  private String lowerCase() {
    return text.toLowerCase(Locale.ROOT);
  }

  private String unit() {
    return text.substring(numberLength()).strip().toLowerCase(Locale.ROOT);
  }

  private int numberLength() {
    int length = 0;
    while (length < text.length() && "0123456789.".indexOf(text.charAt(length)) >= 0) {
      length++;
    }
    return length;
  }

  private long scaled(long unit, String expected) {
    String number = text.substring(0, numberLength());
    try {
      if (number.indexOf('.') < 0) {
        return Math.multiplyExact(Long.parseLong(number), unit);
      }
      // BigDecimal would start JDK 25's common pool. The step up makes good any rounding down.
      double product = Math.nextUp(Double.parseDouble(number) * unit);
      if (product >= 0x1p63) {
        throw invalid(expected);
      }
      return (long) product;
    } catch (NumberFormatException | ArithmeticException malformed) {
      throw invalid(expected);
    }
  }
}
