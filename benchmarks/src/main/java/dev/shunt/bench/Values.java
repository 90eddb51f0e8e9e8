package dev.shunt.bench;

import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Parses the values of flags. */
final class Values {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?)(ms|s)");
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,9})(?:([km])(?:ib)?)?");
  private static final int LARGEST_SIZE = 64 << 20;

  static final class Size implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return size(text);
    }
  }

  private Values() {}

  static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches()) {
      throw new TypeConversionException("'" + text + "' is not a duration such as 500ms or 2s");
    }
    double millis = Double.parseDouble(parts.group(1)) * (parts.group(2).equals("s") ? 1000 : 1);
    return Duration.ofMillis(Math.round(millis));
  }

  static int size(String text) {
    Matcher parts = SIZE.matcher(text);
    if (parts.matches()) {
      String unit = parts.group(2);
      long size =
          Long.parseLong(parts.group(1))
              << (unit == null ? 0 : unit.equalsIgnoreCase("k") ? 10 : 20);
      if (size >= 1 && size <= LARGEST_SIZE) {
        return (int) size;
      }
    }
    throw new TypeConversionException("'" + text + "' is not a size from 1 to 64m");
  }

  static <T> T oneOf(List<T> choices, String text) {
    return choices.stream()
        .filter(choice -> String.valueOf(choice).equals(text))
        .findFirst()
        .orElseThrow(() -> new TypeConversionException("'" + text + "' is not one of " + choices));
  }
}
