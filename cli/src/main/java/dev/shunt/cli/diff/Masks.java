package dev.shunt.cli.diff;

import dev.shunt.cli.io.Patterns;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The flags that name bytes which differ by nature. */
public final class Masks {
  private static final String HEADERS =
      "date|expires|last-modified|if-modified-since|age|etag|if-none-match|(set-)?cookie|traceparent|tracestate|server-timing"
          + "|sec-websocket-(key|accept)|(x-)?[a-z0-9-]*(request|correlation|trace|span)-?id";

  enum Preset {
    HTTP(
        "(?i)(?<=\\r\\n)(" + HEADERS + "): [^\\r]*",
        "(?i)(?<=\\r\\n)host: [^\\r]*:\\d+",
        "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"),
    /** The backend's process id and cancel key, and SCRAM's nonces and proofs. */
    POSTGRES(
        "(?s)K\\x00\\x00\\x00\\x0c.{8}", "(?<=[,\\x00-\\x1f])[rpv]=[\\x21-\\x2b\\x2d-\\x7e]{24,}");

    private final String regex;

    Preset(String... alternatives) {
      regex = "(?:" + String.join(")|(?:", alternatives) + ")";
    }
  }

  @Option(
      names = "--mask",
      paramLabel = "REGEX",
      description = "Ignore the bytes that match, such as dates and ids.")
  private List<String> masks = new ArrayList<>();

  @Option(
      names = "--preset",
      paramLabel = "http|postgres",
      split = ",",
      description = "Ignore what differs by nature in that protocol.")
  private List<Preset> presets = new ArrayList<>();

  public List<Pattern> patterns() {
    return Stream.concat(masks.stream(), presets.stream().map(preset -> preset.regex))
        .map(mask -> Patterns.compile("--mask", mask))
        .toList();
  }
}
