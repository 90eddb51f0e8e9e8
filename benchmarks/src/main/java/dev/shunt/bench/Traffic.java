package dev.shunt.bench;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The bytes sent on each path, warm-up included, as the agents logged them.
 *
 * @param reasons why connections sent no byte over a ring
 */
record Traffic(long ringBytes, long tcpBytes, Set<String> reasons) {
  static final Traffic NONE = new Traffic(0, 0, Set.of());

  private static final Pattern CONNECTION =
      Pattern.compile(
          "shunt INFO .* connection .* sent\\.ring=(\\d+) sent\\.tcp=(\\d+) .*?(?: reason=(.*))?$");

  static Traffic parse(List<String> log) {
    Traffic total = NONE;
    for (String line : log) {
      Matcher connection = CONNECTION.matcher(line);
      if (connection.find()) {
        String reason = connection.group(3);
        total =
            total.plus(
                new Traffic(
                    Long.parseLong(connection.group(1)),
                    Long.parseLong(connection.group(2)),
                    reason == null ? Set.of() : Set.of(reason)));
      }
    }
    return total;
  }

  Traffic plus(Traffic other) {
    Set<String> allReasons = new TreeSet<>(reasons);
    allReasons.addAll(other.reasons);
    return new Traffic(ringBytes + other.ringBytes, tcpBytes + other.tcpBytes, allReasons);
  }

  /** From 0 to 1, or null if no agent reported a byte. */
  @Nullable Double ringShare() {
    long total = ringBytes + tcpBytes;
    return total == 0 ? null : (double) ringBytes / total;
  }
}
