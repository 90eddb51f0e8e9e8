package dev.shunt.analysis.diff;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a connection's bytes are looked at.
 *
 * @param masks matched against the bytes as Latin-1
 */
public record Lens(List<Pattern> masks, boolean ignoresContent) {
  public static final Lens CLEAR = new Lens(List.of(), false);

  public Lens with(Lens more) {
    return new Lens(
        Stream.concat(masks.stream(), more.masks.stream()).toList(),
        ignoresContent || more.ignoresContent);
  }
}
