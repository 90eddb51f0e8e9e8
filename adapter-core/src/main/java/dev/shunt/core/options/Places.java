package dev.shunt.core.options;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Places in a program: each is part of a frame, such as a class, a method or {@code A.java:20}. */
public final class Places {
  static final Places NONE = new Places(List.of());

  private final List<String> parts = new ArrayList<>();

  public Places(List<String> places) {
    for (String place : places) {
      // Line 20 is not line 200.
      boolean endsInALine =
          place.contains(":") && Character.isDigit(place.charAt(place.length() - 1));
      parts.add(endsInALine ? place + ")" : place);
    }
  }

  /** Reads the value of a rule's {@code except}. */
  static Places parse(Setting setting) {
    List<String> places = new ArrayList<>();
    for (String place : setting.text().split("\\|", -1)) {
      places.add(setting.part(place).escapedText());
    }
    return new Places(places);
  }

  /** The reverse of {@link #parse}. */
  public static String format(List<String> places) {
    List<String> escaped = new ArrayList<>();
    for (String place : places) {
      escaped.add(URLEncoder.encode(place, StandardCharsets.UTF_8).replace("+", "%20"));
    }
    return String.join("|", escaped);
  }

  public boolean isEmpty() {
    return parts.isEmpty();
  }

  public boolean includeAFrameOf(List<String> stack) {
    for (String frame : stack) {
      for (String part : parts) {
        if (frame.contains(part)) {
          return true;
        }
      }
    }
    return false;
  }
}
