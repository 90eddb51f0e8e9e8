package dev.shunt.analysis.diff;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The connections from one process to another, in both runs. */
final class Route {
  /** One run's. */
  static final class Half {
    final List<Print> all = new ArrayList<>();

    /** Those that have no equal in the other run. */
    final List<Print> unmatched = new ArrayList<>();
  }

  final Half first = new Half();
  final Half second = new Half();

  /** Returns whether any connection is left. */
  boolean setAsideEquals() {
    List<Print> mine =
        first.all.stream().sorted(Comparator.comparingLong(Print::fingerprint)).toList();
    List<Print> theirs =
        second.all.stream().sorted(Comparator.comparingLong(Print::fingerprint)).toList();
    for (int i = 0, j = 0; i < mine.size() || j < theirs.size(); ) {
      int order =
          i == mine.size()
              ? 1
              : j == theirs.size()
                  ? -1
                  : Long.compare(mine.get(i).fingerprint(), theirs.get(j).fingerprint());
      if (order < 0) {
        first.unmatched.add(mine.get(i++));
      } else if (order > 0) {
        second.unmatched.add(theirs.get(j++));
      } else {
        i++;
        j++;
      }
    }
    for (Half half : List.of(first, second)) {
      half.unmatched.sort(Comparator.comparingInt(print -> print.connection().number()));
    }
    return unmatched().findAny().isPresent();
  }

  Stream<Print> unmatched() {
    return Stream.concat(first.unmatched.stream(), second.unmatched.stream());
  }

  /** Such as {@code the connections from a to b}. Both runs must have some. */
  String name() {
    return "the connections " + Findings.route(first.all.get(0).connection());
  }
}
