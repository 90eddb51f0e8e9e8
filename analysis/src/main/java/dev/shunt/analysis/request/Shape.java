package dev.shunt.analysis.request;

import dev.shunt.analysis.protocol.Protocol;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The requests to or from one peer that differ only in their values. */
public final class Shape {
  private static final int MAX_STATUSES = 16;

  /** The outbound requests of one shape that those of an inbound shape have caused. */
  public static final class Errand {
    private long count;
    private long nanos;

    public long count() {
      return count;
    }

    public long nanos() {
      return nanos;
    }
  }

  private final Peer peer;
  private final String name;
  private final @Nullable Protocol protocol;
  private final Durations durations = new Durations();
  private final Map<String, Long> statuses = new TreeMap<>();
  private final Map<Shape, Errand> errands = new LinkedHashMap<>();
  private long failed;
  private long unfinished;
  private @Nullable Request slowest;
  private @Nullable Request located;

  Shape(Peer peer, String name, @Nullable Protocol protocol) {
    this.peer = peer;
    this.name = name;
    this.protocol = protocol;
  }

  public Peer peer() {
    return peer;
  }

  /** Such as {@code GET /orders/?}. It is masked, but not escaped. */
  public String name() {
    return name;
  }

  /** Null for turns. */
  public @Nullable Protocol protocol() {
    return protocol;
  }

  public Durations durations() {
    return durations;
  }

  /** How often each occurred. */
  public Map<String, Long> statuses() {
    return Collections.unmodifiableMap(statuses);
  }

  public long failed() {
    return failed;
  }

  public long unfinished() {
    return unfinished;
  }

  /** It must have a request. */
  public Request slowest() {
    return Objects.requireNonNull(slowest);
  }

  /** Where the user's code has made the slowest of them, or else any. */
  public Optional<String> line() {
    return slowest().line().or(() -> located == null ? Optional.empty() : located.line());
  }

  /** What the threads that served these requests asked of others meanwhile; the most time first. */
  public List<Map.Entry<Shape, Errand>> errands() {
    return errands.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().nanos))
        .toList();
  }

  void add(Request request) {
    durations.add(request.nanos());
    failed += request.hasFailed() ? 1 : 0;
    unfinished += request.isFinished() ? 0 : 1;
    if (!request.status().isEmpty()
        && (statuses.size() < MAX_STATUSES || statuses.containsKey(request.status()))) {
      statuses.merge(request.status(), 1L, Long::sum);
    }
    slowest = slowest == null || request.nanos() > slowest.nanos() ? request : slowest;
    located = request.hasStack() ? request : located;
  }

  void addErrand(Shape outbound, long nanos) {
    Errand errand = errands.computeIfAbsent(outbound, unknown -> new Errand());
    errand.count++;
    errand.nanos += nanos;
  }
}
