package dev.shunt.analysis.explain;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.explain.Finding.Kind;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.request.Request;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The findings so far, one for each cause. A connection's first one silences those of its effects.
 */
final class Findings {
  private static final int MAX_CAUSES = 5000;
  private static final int MAX_CONNECTIONS = 1000;
  private static final int CONNECTIONS_NAMED = 5;

  private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"");

  /** What differs between the sentences of one cause: threads, figures and requests' values. */
  private static final Pattern INCIDENTAL =
      Pattern.compile(QUOTED + "|(?<!java:\\d{0,6})\\d[\\d,.]*+( m?s\\b| bytes?)?");

  private record Cause(Kind kind, List<Object> parties, String shape, String sentence) {}

  private static final class Tally {
    final Finding first;
    final Set<TracedConnection> connections = new LinkedHashSet<>();
    long count;

    Tally(Finding first) {
      this.first = first;
    }
  }

  private final Map<Cause, Tally> tallies = new LinkedHashMap<>();

  /** Threads and requests. */
  private final Set<Object> silenced = new HashSet<>();

  boolean explains(End end) {
    return end.isExplained;
  }

  boolean explains(Actor thread) {
    return silenced.contains(thread);
  }

  boolean explains(Request request) {
    return silenced.contains(request);
  }

  void silence(Actor thread) {
    silenced.add(thread);
  }

  void silence(Request request) {
    silenced.add(request);
  }

  void silence(End end) {
    end.isExplained = true;
    if (end.other != null) {
      end.other.isExplained = true;
    }
  }

  void add(Kind kind, String sentence, List<String> evidence, long time, List<End> ends) {
    add(kind, sentence, evidence, time, ends, null);
  }

  void add(
      Kind kind,
      String sentence,
      List<String> evidence,
      long time,
      List<End> ends,
      @Nullable Request request) {
    add(kind, sentence, sentence, evidence, time, ends, request);
  }

  /**
   * @param gist what findings of one cause say alike, if their sentences say more
   */
  void add(
      Kind kind,
      String gist,
      String sentence,
      List<String> evidence,
      long time,
      List<End> ends,
      @Nullable Request request) {
    Cause cause =
        new Cause(
            kind,
            ends.isEmpty() ? List.of(QUOTED.matcher(gist).replaceAll("")) : partiesOf(ends.get(0)),
            request == null ? "" : request.shapeKey(),
            INCIDENTAL.matcher(gist).replaceAll(""));
    Tally tally =
        tallies.computeIfAbsent(
            tallies.size() < MAX_CAUSES || tallies.containsKey(cause)
                ? cause
                : new Cause(kind, List.of(), "", ""),
            first ->
                new Tally(
                    new Finding(
                        kind, sentence, withOrigins(evidence, ends), time, List.of(), 1, request)));
    tally.count++;
    if (tally.connections.size() < MAX_CONNECTIONS) {
      tally.connections.addAll(Words.connections(ends));
    }
    if (!kind.onlyDelays()) {
      ends.forEach(this::silence);
    }
  }

  List<Finding> sorted() {
    return tallies.values().stream()
        .map(Findings::sum)
        .sorted(Comparator.comparing(Finding::kind).thenComparingLong(Finding::time))
        .toList();
  }

  private static List<Object> partiesOf(End end) {
    TracedConnection connection = end.socket.connection();
    return List.of(
        end.process(),
        connection == null ? end.socket.peer() : connection.serverEndpoint(),
        end.other == null ? "" : end.other.process());
  }

  private static Finding sum(Tally tally) {
    Finding first = tally.first;
    List<TracedConnection> connections = List.copyOf(tally.connections);
    List<String> evidence = new ArrayList<>(first.evidence());
    if (tally.count > 1) {
      evidence.add(
          0,
          "this is the first of "
              + Plural.count(tally.count, "finding")
              + " of one cause"
              + (connections.isEmpty()
                  ? ""
                  : ", as on "
                      + connections.stream()
                          .limit(CONNECTIONS_NAMED)
                          .map(TracedConnection::label)
                          .collect(Collectors.joining(", "))));
    }
    return new Finding(
        first.kind(),
        first.sentence(),
        evidence,
        first.time(),
        connections,
        tally.count,
        first.request());
  }

  /** Adds any write whose rest was never sent, and where the application opened these ends. */
  private static List<String> withOrigins(List<String> evidence, List<End> ends) {
    Set<Object> places = new HashSet<>();
    List<End> both =
        ends.stream()
            .filter(end -> places.add(List.of(partiesOf(end), end.socket.stack())))
            .limit(CONNECTIONS_NAMED)
            .flatMap(end -> Stream.of(end, end.other))
            .filter(Objects::nonNull)
            .toList();
    List<String> lines = new ArrayList<>();
    both.stream()
        .map(ShortWrites::forgotten)
        .filter(Objects::nonNull)
        .forEach(write -> lines.add(Words.shortWrite(write)));
    lines.addAll(evidence);
    both.forEach(end -> lines.add(Words.origin(end)));
    return lines.stream().distinct().toList();
  }
}
