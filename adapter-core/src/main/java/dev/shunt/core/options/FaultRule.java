package dev.shunt.core.options;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One kind of fault, and where it applies. */
public final class FaultRule {
  /** Of the bytes, as the struck end sees them. */
  public enum Direction {
    IN,
    OUT,
    BOTH
  }

  /** The value of {@link #at} in a rule that is not pinned to one offset. */
  public static final long ANYWHERE = -1;

  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final List<FaultKind> INPUT_BY_DEFAULT =
      List.of(FaultKind.EOF, FaultKind.STALL, FaultKind.LATENCY, FaultKind.SLOW_CLOSE);

  /**
   * What the user typed. The rules that one such as {@code legal} or {@code down} stands for share
   * it.
   */
  public final String text;

  /** What it does, which may be a part of the kind that was typed. */
  public final FaultKind kind;

  public final FaultKind typedKind;
  public final Target target;
  public final double rate;
  public final long after;
  public final long until;
  public final long at;
  public final long maxBytes;
  public final long nanos;

  /** Whether {@link #nanos} was typed. */
  public final boolean hasTime;

  public final long jitterNanos;

  /** 0 if timeouts take their time. */
  public final long hurryNanos;

  public final long count;
  public final long bytesPerSecond;
  public final boolean shared;

  /** Null unless it waits for a call or a request. */
  public final @Nullable Aim aim;

  /** Where it never fires. */
  public final Places except;

  /**
   * The rule as it was typed: this one, unless it comes from {@link #meeting} or {@link #mirrored}.
   */
  public final FaultRule origin;

  private final Direction direction;

  FaultRule(String text, FaultKind typedKind, FaultKind kind, Map<String, Setting> keys) {
    this.text = text;
    this.typedKind = typedKind;
    this.kind = kind;
    origin = this;
    aim = Aim.of(text, typedKind, keys);
    target = new Target(text, typedKind, keys);
    Setting places = keys.get("except");
    except = places == null ? Places.NONE : Places.parse(places);
    at = keys.containsKey("at") ? setting(keys, "at", "").bytes() : ANYWHERE;
    // Whoever names one place means it.
    boolean pinned =
        kind.legal
            && (at != ANYWHERE
                || aim != null
                || (target.connection != null && !kind.keys().contains("at")));
    rate =
        keys.containsKey("rate")
            ? setting(keys, "rate", "").fraction()
            : pinned ? 1 : typedKind.defaultRate;
    after = setting(keys, "after", "0").bytes();
    until = keys.containsKey("until") ? positive(setting(keys, "until", "")) : Long.MAX_VALUE;
    maxBytes = keys.containsKey("max") ? positive(setting(keys, "max", "")) : Long.MAX_VALUE;
    hasTime = keys.containsKey("time");
    nanos = hasTime ? setting(keys, "time", "").nanos() : typedKind.defaultMillis * NANOS_PER_MILLI;
    jitterNanos = setting(keys, "jitter", "0s").nanos();
    hurryNanos = setting(keys, "hurry", "0s").nanos();
    boolean once =
        (awaitsRequest() || kind == FaultKind.LATE)
            && typedKind != FaultKind.FLAKY
            && !keys.containsKey("rate");
    count =
        setting(keys, "count", Long.toString(once ? 1 : Long.MAX_VALUE)).integer(1, Long.MAX_VALUE);
    bytesPerSecond = positive(setting(keys, "limit", "1m"));
    shared = setting(keys, "shared", "true").bool();
    Direction usual =
        aim != null
            ? aim.direction
            : INPUT_BY_DEFAULT.contains(typedKind) ? Direction.IN : Direction.BOTH;
    Direction typed = setting(keys, "direction", usual.name()).choice(Direction.values());
    // A handshake needs both directions.
    direction = kind == FaultKind.CONNECT_TIMEOUT ? Direction.BOTH : typed;
  }

  private FaultRule(FaultRule model, Direction direction, double rate, long after, long at) {
    this.direction = direction;
    this.rate = rate;
    this.after = after;
    this.at = at;
    aim = null;
    text = model.text;
    kind = model.kind;
    typedKind = model.typedKind;
    origin = model.origin;
    target = model.target;
    except = model.except;
    until = model.until;
    maxBytes = model.maxBytes;
    nanos = model.nanos;
    hasTime = model.hasTime;
    jitterNanos = model.jitterNanos;
    hurryNanos = model.hurryNanos;
    count = model.count;
    bytesPerSecond = model.bytesPerSecond;
    shared = model.shared;
  }

  /** What an aimed rule becomes once its call has come, which begins at this offset. */
  public FaultRule meeting(boolean output, long offset) {
    long cut = !kind.cuts() ? 0 : maxBytes < Long.MAX_VALUE ? maxBytes : after == 0 ? 1 : 0;
    return new FaultRule(
        this,
        output ? Direction.OUT : Direction.IN,
        1,
        offset + after,
        kind.legal ? offset + after + cut : ANYWHERE);
  }

  /** The same as the other end sees it. */
  public FaultRule mirrored() {
    return direction == Direction.BOTH
        ? this
        : new FaultRule(
            this, direction == Direction.IN ? Direction.OUT : Direction.IN, rate, after, at);
  }

  public boolean awaitsRequest() {
    return aim != null && aim.request != null;
  }

  /** Whether it can act on an open connection that neither reads nor writes. */
  public boolean actsAtOnce() {
    // An open connection gets its label when it is next used.
    return target.connection == null
        && (typedKind.isOutage()
            || kind == FaultKind.SLOW_CLOSE
            || (kind.ends() && after == 0 && aim == null));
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
}
