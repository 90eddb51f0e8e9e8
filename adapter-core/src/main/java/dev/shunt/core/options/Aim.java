package dev.shunt.core.options;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a rule waits for: one call of a connection, or a request. */
public final class Aim {
  private static final List<String> KEYS =
      List.of("read", "write", "contains", "request", "answer");

  /** Counts from 1; 0 unless the aim is a number. */
  public final long call;

  /** One char for each byte; empty unless the aim is a text. */
  public final String text;

  /** Null unless the aim is a request, or with the direction in, its answer. */
  public final @Nullable RequestPattern request;

  final FaultRule.Direction direction;

  private Aim(
      long call, String text, @Nullable RequestPattern request, FaultRule.Direction direction) {
    this.call = call;
    this.text = text;
    this.request = request;
    this.direction = direction;
  }

  /** Null for a rule that has none. */
  static @Nullable Aim of(String rule, FaultKind kind, Map<String, Setting> keys) {
    List<String> given = new ArrayList<>(KEYS);
    given.retainAll(keys.keySet());
    if (given.isEmpty()) {
      boolean anyRequest =
          kind == FaultKind.FLAKY || (kind == FaultKind.LATE && !keys.containsKey("after"));
      return anyRequest ? atRequest(rule, keys, "*", kind == FaultKind.LATE) : null;
    }
    if (given.size() > 1 || keys.containsKey("at") || keys.containsKey("until")) {
      throw refusal(
          rule, "has two aims: give one of " + String.join(", ", KEYS) + ", at and until");
    }
    String key = given.get(0);
    Setting value = Objects.requireNonNull(keys.get(key));
    if (key.equals("contains")) {
      return new Aim(0, value.escapedBytes(), null, FaultRule.Direction.BOTH);
    }
    if (keys.containsKey("direction")) {
      throw refusal(rule, "needs no direction: " + key + " names one");
    }
    if (key.equals("read") || key.equals("write")) {
      return new Aim(
          value.integer(1, Long.MAX_VALUE),
          "",
          null,
          key.equals("read") ? FaultRule.Direction.IN : FaultRule.Direction.OUT);
    }
    if (kind.ends() && keys.containsKey("time")) {
      throw refusal(rule, "cannot take time beside " + key);
    }
    return atRequest(
        rule, keys, value.escapedText(), key.equals("answer") || kind == FaultKind.LATE);
  }

  private static Aim atRequest(
      String rule, Map<String, Setting> keys, String pattern, boolean atAnswer) {
    Setting side = keys.get("side");
    if (side != null && side.choice(Target.Side.values()) != Target.Side.CLIENT) {
      throw refusal(rule, "waits for a request, which only the client's end does");
    }
    return new Aim(
        0,
        "",
        new RequestPattern(pattern),
        atAnswer ? FaultRule.Direction.IN : FaultRule.Direction.OUT);
  }

  private static OptionException refusal(String rule, String why) {
    return new OptionException("the fault '" + rule + "' " + why);
  }
}
