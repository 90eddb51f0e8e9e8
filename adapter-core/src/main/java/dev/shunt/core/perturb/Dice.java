package dev.shunt.core.perturb;

import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import dev.shunt.core.options.RequestPattern;
import dev.shunt.core.request.LiveRequest;
import dev.shunt.core.text.Frames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One connection's decisions. Each follows from the seed, the connection's label and the stream's
 * offset alone, so a call that begins there meets the same on every run.
 */
final class Dice {
  final FaultPlan plan;
  private final TcpSocket socket;
  private final String label;
  private final long seed;
  private final Map<FaultKind, List<FaultRule>> rules = new EnumMap<>(FaultKind.class);

  /** By offset, since a replay can hold one for every byte of a stream. */
  private final Map<FaultKind, NavigableMap<Long, List<FaultRule>>> pinned =
      new EnumMap<>(FaultKind.class);

  /** Those that still wait for their call. */
  private final List<FaultRule> aimed = new ArrayList<>();

  /** Those that wait for requests, each of which has its own roll. */
  private final List<FaultRule> forRequests = new ArrayList<>();

  Dice(FaultPlan plan, TcpSocket socket, String label, long seed, List<FaultRule> applying) {
    this.plan = plan;
    this.socket = socket;
    this.label = label;
    this.seed = mix(mix(seed) + label.hashCode());
    for (FaultRule rule : applying) {
      if (rule.aim == null) {
        add(rule);
      } else if (rule.awaitsRequest()) {
        forRequests.add(rule);
      } else if (roll(rule.kind, false, 0, 0) < rule.rate) {
        aimed.add(rule);
      }
    }
  }

  synchronized void add(FaultRule rule) {
    if (rule.at == FaultRule.ANYWHERE) {
      rules.putIfAbsent(rule.kind, new ArrayList<>());
      rulesOf(rule.kind).add(rule);
    } else {
      pinned.putIfAbsent(rule.kind, new TreeMap<>());
      pinnedOf(rule.kind).putIfAbsent(rule.at, new ArrayList<>());
      pinnedAt(rule.kind, rule.at).add(rule);
    }
  }

  synchronized boolean isEmpty() {
    return rules.isEmpty() && pinned.isEmpty() && aimed.isEmpty() && forRequests.isEmpty();
  }

  synchronized void clear() {
    rules.clear();
    pinned.clear();
    aimed.clear();
    forRequests.clear();
  }

  synchronized List<FaultRule> aimed(boolean output) {
    List<FaultRule> found = new ArrayList<>();
    for (FaultRule rule : aimed) {
      if (rule.appliesToDirection(output)) {
        found.add(rule);
      }
    }
    return found;
  }

  /** The rules that strike this request, or its answer. */
  synchronized List<FaultRule> forRequest(LiveRequest request) {
    List<FaultRule> found = new ArrayList<>();
    for (FaultRule rule : forRequests) {
      RequestPattern pattern = Objects.requireNonNull(Objects.requireNonNull(rule.aim).request);
      if (pattern.matches(request.name, request.isWork)
          && roll(rule.kind, rule.appliesToDirection(true), request.number, 0) < rule.rate) {
        found.add(rule);
      }
    }
    return found;
  }

  /** The latency of the bytes up to this offset. */
  long latency(FaultRule rule, boolean output, long offset) {
    return Math.max(
        0, rule.nanos + (long) (rule.jitterNanos * (2 * roll(rule.kind, output, offset, 1) - 1)));
  }

  /** Returns false if the rule has met its call already. */
  synchronized boolean takeAimed(FaultRule rule) {
    return aimed.remove(rule);
  }

  /** The rule, if any, that strikes this connection as a whole. Of several, the earliest. */
  synchronized @Nullable FaultRule forConnection(FaultKind kind, boolean output) {
    FaultRule found = null;
    for (FaultRule rule : rulesOf(kind)) {
      if (rule.appliesToDirection(output)
          && roll(kind, false, 0, 0) < rule.rate
          && (found == null || rule.after < found.after)) {
        found = rule;
      }
    }
    return found;
  }

  /** The rule, if any, that strikes a call at this offset. */
  synchronized @Nullable FaultRule forCall(FaultKind kind, boolean output, long offset) {
    for (FaultRule rule : pinnedAt(kind, offset)) {
      if (rule.appliesToDirection(output) && !isExcepted(rule)) {
        return rule;
      }
    }
    for (FaultRule rule : rulesOf(kind)) {
      if (rule.appliesToDirection(output) && strikes(rule, output, offset) && !isExcepted(rule)) {
        return rule;
      }
    }
    return null;
  }

  /** The rule, if any, that cuts a call short soonest. */
  synchronized @Nullable FaultRule forCut(
      FaultKind kind, boolean output, long offset, long length) {
    FaultRule found = null;
    long shortest = length;
    Map.Entry<Long, List<FaultRule>> next = pinnedOf(kind).higherEntry(offset);
    if (next != null && next.getKey() - offset < length && !isExcepted(next.getValue().get(0))) {
      found = next.getValue().get(0);
      shortest = next.getKey() - offset;
    }
    for (FaultRule rule : rulesOf(kind)) {
      long cut = cutLength(rule, output, offset, length);
      if (rule.appliesToDirection(output) && cut < shortest && !isExcepted(rule)) {
        found = rule;
        shortest = cut;
      }
    }
    return found;
  }

  /**
   * How much of a call the rule leaves. A pinned one lets no call cross its offset. Otherwise small
   * sizes are as likely as large ones, since a buffer is often far larger than the message.
   */
  long cutLength(FaultRule rule, boolean output, long offset, long length) {
    if (rule.at != FaultRule.ANYWHERE) {
      return rule.at > offset ? Math.min(length, rule.at - offset) : length;
    }
    if (offset < rule.after) {
      // Stop where the range begins, or one large call would leap over it.
      return rule.until == Long.MAX_VALUE ? length : Math.min(length, rule.after - offset);
    }
    if (!strikes(rule, output, offset)) {
      return length;
    }
    if (rule.kind == FaultKind.FULL_BUFFER) {
      // Each cut costs a pause, so a message must get through in a few.
      return 1 + (long) ((length - 1) * roll(rule.kind, output, offset, 1));
    }
    double range = (double) Math.min(length - 1, rule.maxBytes) + 1;
    return Math.max(1, (long) Math.pow(range, roll(rule.kind, output, offset, 1)));
  }

  /** Records the fault as a rule that would cause just it again. False if its count is used up. */
  boolean fire(FaultRule rule, String keys) {
    return !isExcepted(rule)
        && plan.fire(rule, socket, rule.kind.label + ":connection=" + label + keys);
  }

  static String directionKey(boolean output) {
    return output ? ":direction=out" : ":direction=in";
  }

  static String timeKey(FaultRule rule) {
    return ":time=" + duration(rule.nanos);
  }

  /** Empty for 0, which is the key's default. */
  static String optionalKey(String key, long nanos) {
    return nanos == 0 ? "" : ":" + key + "=" + duration(nanos);
  }

  private static String duration(long nanos) {
    return nanos % 1_000_000 == 0 ? nanos / 1_000_000 + "ms" : nanos + "ns";
  }

  private static boolean isExcepted(FaultRule rule) {
    return !rule.except.isEmpty() && rule.except.includeAFrameOf(Frames.current());
  }

  private boolean strikes(FaultRule rule, boolean output, long offset) {
    return offset >= rule.after
        && offset < rule.until
        && roll(rule.kind, output, offset, 0) < rule.rate;
  }

  private List<FaultRule> rulesOf(FaultKind kind) {
    return rules.getOrDefault(kind, List.of());
  }

  private NavigableMap<Long, List<FaultRule>> pinnedOf(FaultKind kind) {
    return pinned.getOrDefault(kind, Collections.emptyNavigableMap());
  }

  private List<FaultRule> pinnedAt(FaultKind kind, long offset) {
    return pinnedOf(kind).getOrDefault(offset, List.of());
  }

  /** Uniform from 0 to 1. Users keep seeds, so this must not change between releases. */
  private double roll(FaultKind kind, boolean output, long offset, int purpose) {
    long what = 4L * kind.label.hashCode() + (output ? 2 : 0) + purpose;
    return (double) (mix(mix(seed + what) + offset) >>> 11) / (1L << 53);
  }

  /** SplitMix64's output function. */
  private static long mix(long value) {
    long z = value + 0x9E3779B97F4A7C15L;
    z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return z ^ (z >>> 31);
  }
}
