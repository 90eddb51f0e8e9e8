package dev.shunt.core.options;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one call of a connection that a rule waits for. */
public final class Aim {
  /** Counts from 1; 0 if the aim is a text. */
  public final long call;

  /** One char for each byte; empty if the aim is a number. */
  public final String text;

  final FaultRule.Direction direction;

  private Aim(long call, String text, FaultRule.Direction direction) {
    this.call = call;
    this.text = text;
    this.direction = direction;
  }

  /** Null for a rule that has none. */
  static @Nullable Aim of(String rule, Map<String, Setting> keys) {
    Setting read = keys.get("read");
    Setting write = keys.get("write");
    Setting contains = keys.get("contains");
    int aims = (read == null ? 0 : 1) + (write == null ? 0 : 1) + (contains == null ? 0 : 1);
    if (aims == 0) {
      return null;
    }
    if (aims > 1 || keys.containsKey("at") || keys.containsKey("until")) {
      throw new OptionException(
          "the fault '" + rule + "' has two aims: give one of read, write, contains, at and until");
    }
    if (contains != null) {
      return new Aim(0, contains.escapedBytes(), FaultRule.Direction.BOTH);
    }
    if (keys.containsKey("direction")) {
      throw new OptionException(
          "the fault '" + rule + "' needs no direction: read and write each name one");
    }
    Setting number = read != null ? read : Objects.requireNonNull(write);
    return new Aim(
        number.integer(1, Long.MAX_VALUE),
        "",
        read != null ? FaultRule.Direction.IN : FaultRule.Direction.OUT);
  }
}
