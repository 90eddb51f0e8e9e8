package dev.shunt.cli.diff;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.diff.Lens;
import dev.shunt.cli.io.Patterns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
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

  @Option(names = "--ignore-content", description = "Compare only lengths and endings.")
  private boolean ignoresContent;

  @Option(
      names = "--mask-for",
      paramLabel = "PEER=REGEX",
      description =
          "A mask for one peer: a server's port or ADDRESS:PORT, a process's name, or tls.")
  private List<String> peersMasks = new ArrayList<>();

  @Option(
      names = "--preset-for",
      paramLabel = "PEER=PRESET",
      description = "A preset for one peer.")
  private List<String> peersPresets = new ArrayList<>();

  @Option(
      names = "--ignore-content-for",
      paramLabel = "PEER",
      split = ",",
      description = "Compare only lengths and endings with these peers.")
  private List<String> opaquePeers = new ArrayList<>();

  /** For every connection. */
  public Lens lens() {
    return new Lens(
        Stream.concat(masks.stream(), presets.stream().map(preset -> preset.regex))
            .map(mask -> Patterns.compile("--mask", mask))
            .toList(),
        ignoresContent);
  }

  public Map<String, Lens> byPeer() {
    Map<String, Lens> lenses = new LinkedHashMap<>();
    opaquePeers.forEach(peer -> lenses.merge(peer.strip(), new Lens(List.of(), true), Lens::with));
    peersMasks.forEach(typed -> addMask(lenses, "--mask-for", "REGEX", typed, regex -> regex));
    peersPresets.forEach(typed -> addMask(lenses, "--preset-for", "PRESET", typed, Masks::regexOf));
    return lenses;
  }

  private static void addMask(
      Map<String, Lens> lenses,
      String flag,
      String value,
      String typed,
      UnaryOperator<String> regex) {
    int equals = typed.indexOf('=');
    if (equals < 1) {
      throw new Trouble(flag + " takes PEER=" + value + ", and not '" + typed + "'");
    }
    lenses.merge(
        typed.substring(0, equals).strip(),
        new Lens(List.of(Patterns.compile(flag, regex.apply(typed.substring(equals + 1)))), false),
        Lens::with);
  }

  private static String regexOf(String name) {
    return Arrays.stream(Preset.values())
        .filter(preset -> preset.name().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () -> new Trouble("unknown preset '" + name + "'; there are http and postgres"))
        .regex;
  }
}
