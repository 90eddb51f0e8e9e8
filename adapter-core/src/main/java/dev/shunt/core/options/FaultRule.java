package dev.shunt.core.options;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One kind of fault, and where it applies. */
public final class FaultRule {
  /** Of the bytes, as this process sees them. */
  public enum Direction {
    IN,
    OUT,
    BOTH
  }

  /** The value of {@link #at} in a rule that is not pinned to one offset. */
  public static final long ANYWHERE = -1;

  private static final long NANOS_PER_MILLI = 1_000_000;

  /** What the user typed. The rules that {@code legal} stands for share it. */
  public final String text;

  public final FaultKind kind;
  public final double rate;
  public final long after;
  public final long until;
  public final long at;
  public final long maxBytes;
  public final long nanos;
  public final long count;
  public final long bytesPerSecond;

  /** Null unless it waits for one call. */
  public final @Nullable Aim aim;

  /** Where it never fires. */
  public final Places except;

  /** The rule as it was typed: this one, unless it comes from {@link #meeting}. */
  public final FaultRule origin;

  private final Direction direction;
  private final @Nullable PortSet ports;
  private final String process;
  private final @Nullable String connection;

  FaultRule(String text, FaultKind kind, Map<String, Setting> keys) {
    this.text = text;
    this.kind = kind;
    origin = this;
    aim = Aim.of(text, keys);
    Setting places = keys.get("except");
    except = places == null ? Places.NONE : Places.parse(places);
    Setting port = keys.get("port");
    ports = port == null ? null : new PortSet(port);
    process = setting(keys, "process", "*").text();
    Setting label = keys.get("connection");
    connection = label == null ? null : connectionLabel(label);
    at = keys.containsKey("at") ? setting(keys, "at", "").bytes() : ANYWHERE;
    // Whoever names one place means it.
    boolean pinned =
        at != ANYWHERE || aim != null || (connection != null && !kind.keys().contains("at"));
    rate =
        keys.containsKey("rate")
            ? setting(keys, "rate", "").fraction()
            : pinned ? 1 : kind.defaultRate;
    after = setting(keys, "after", "0").bytes();
    until = keys.containsKey("until") ? positive(setting(keys, "until", "")) : Long.MAX_VALUE;
    maxBytes = keys.containsKey("max") ? positive(setting(keys, "max", "")) : Long.MAX_VALUE;
    nanos =
        keys.containsKey("time")
            ? setting(keys, "time", "").nanos()
            : kind.defaultMillis * NANOS_PER_MILLI;
    count = setting(keys, "count", Long.toString(Long.MAX_VALUE)).integer(1, Long.MAX_VALUE);
    bytesPerSecond = positive(setting(keys, "limit", "1m"));
    boolean inputByDefault = kind == FaultKind.EOF || kind == FaultKind.STALL;
    Direction usual = aim != null ? aim.direction : inputByDefault ? Direction.IN : Direction.BOTH;
    direction = setting(keys, "direction", usual.name()).choice(Direction.values());
  }

  private FaultRule(FaultRule aimed, boolean output, long offset) {
    text = aimed.text;
    kind = aimed.kind;
    origin = aimed;
    aim = null;
    except = aimed.except;
    ports = aimed.ports;
    process = aimed.process;
    connection = aimed.connection;
    rate = 1;
    after = offset + aimed.after;
    until = aimed.until;
    maxBytes = aimed.maxBytes;
    long cut = !kind.cuts() ? 0 : maxBytes < Long.MAX_VALUE ? maxBytes : aimed.after == 0 ? 1 : 0;
    at = kind.legal ? after + cut : ANYWHERE;
    nanos = aimed.nanos;
    count = aimed.count;
    bytesPerSecond = aimed.bytesPerSecond;
    direction = output ? Direction.OUT : Direction.IN;
  }

  /** What an aimed rule becomes once its call has come, which begins at this offset. */
  public FaultRule meeting(boolean output, long offset) {
    return new FaultRule(this, output, offset);
  }

  public boolean namesEither(int localPort, int peerPort) {
    return ports != null && ports.containsEither(localPort, peerPort);
  }

  public boolean appliesInProcess(String name) {
    return ProcessName.matches(process, name);
  }

  /** The label is such as {@code d3}, for the third connection that this process dialled. */
  public boolean appliesToConnection(String label, int localPort, int peerPort) {
    return (connection == null || connection.equals(label))
        && (ports == null || ports.containsEither(localPort, peerPort));
  }

  public boolean appliesToDirection(boolean output) {
    return output
        ? direction != Direction.IN && kind.affectsOutput()
        : direction != Direction.OUT && kind.affectsInput();
  }

  private static Setting setting(Map<String, Setting> keys, String key, String defaultText) {
    return keys.getOrDefault(key, new Setting(key, defaultText));
  }

  private static long positive(Setting size) {
    if (size.bytes() < 1) {
      throw size.invalid("expected at least 1");
    }
    return size.bytes();
  }

  private static String connectionLabel(Setting setting) {
    String label = setting.text();
    if (!List.of('a', 'd', 'o').contains(label.charAt(0))
        || !label.substring(1).matches("[1-9][0-9]*")) {
      throw setting.invalid(
          "expected such as d1, the first one dialled, or a2, the second accepted");
    }
    return label;
  }
}
