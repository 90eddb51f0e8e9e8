package dev.shunt.analysis.explain;

import dev.shunt.analysis.explain.Finding.Kind;
import dev.shunt.analysis.model.TracedConnection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The findings so far. A connection's first one is the cause, and silences its effects. */
final class Findings {
  private final List<Finding> all = new ArrayList<>();
  private final Set<TracedConnection> explained = new HashSet<>();

  boolean explains(End end) {
    return explained.contains(end.socket.connection());
  }

  /**
   * Adds to the evidence any write whose rest was never sent, and where the application opened each
   * of these ends.
   */
  void add(Kind kind, String sentence, List<String> evidence, long time, List<End> ends) {
    List<String> lines = new ArrayList<>();
    ends.stream()
        .flatMap(end -> Stream.of(end, end.other))
        .filter(Objects::nonNull)
        .map(ShortWrites::forgotten)
        .filter(Objects::nonNull)
        .forEach(write -> lines.add(Words.shortWrite(write)));
    lines.addAll(evidence);
    for (End end : ends) {
      lines.add(Words.origin(end));
      if (end.other != null) {
        lines.add(Words.origin(end.other));
      }
    }
    List<TracedConnection> connections = Words.connections(ends);
    explained.addAll(connections);
    all.add(new Finding(kind, sentence, lines.stream().distinct().toList(), time, connections));
  }

  List<Finding> sorted() {
    return all.stream()
        .sorted(Comparator.comparing(Finding::kind).thenComparingLong(Finding::time))
        .toList();
  }
}
