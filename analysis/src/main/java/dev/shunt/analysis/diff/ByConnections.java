package dev.shunt.analysis.diff;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.model.TracedConnection;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the connections that have no equals, each with the one most like it. */
final class ByConnections {
  /** So many of each run are held at once. */
  private static final int BATCH = 4096;

  private ByConnections() {}

  /**
   * @param isReported which differences count, so that later batches can be left out
   */
  static void compare(
      List<Route> routes, Run one, Run two, Predicate<Difference> isReported, Findings findings)
      throws IOException {
    long total = routes.stream().mapToLong(ByConnections::size).sum();
    int share = total <= BATCH ? BATCH : Math.max(1, BATCH / routes.size());
    for (int from = 0; total > 0; from += share) {
      int known = findings.differences.size();
      total -= compareBatch(routes, from, from + share, one, two, findings);
      if (total > 0
          && findings.differences.subList(known, findings.differences.size()).stream()
              .anyMatch(isReported)) {
        findings.notes.add(
            Plural.count(total, "later connection")
                + " without an equal in the other run are not listed or counted");
        return;
      }
    }
  }

  private static int size(Route route) {
    return Math.max(route.first.unmatched.size(), route.second.unmatched.size());
  }

  /** Returns how many pairs it has compared. */
  private static int compareBatch(
      List<Route> routes, int from, int to, Run one, Run two, Findings findings)
      throws IOException {
    try (Spool spool = new Spool()) {
      Map<TracedConnection, Link> first =
          gather(one, routes.stream().flatMap(route -> slice(route.first, from, to)), spool);
      Map<TracedConnection, Link> second =
          gather(two, routes.stream().flatMap(route -> slice(route.second, from, to)), spool);
      int pairs = 0;
      for (Route route : routes) {
        for (Likeness.Pair pair :
            Likeness.pair(
                slice(route.first, from, to).map(first::get).map(Link::whole).toList(),
                slice(route.second, from, to).map(second::get).map(Link::whole).toList())) {
          findings.compareConnections(pair);
          pairs++;
        }
      }
      return pairs;
    }
  }

  private static Stream<TracedConnection> slice(Route.Half half, int from, int to) {
    int size = half.unmatched.size();
    return half.unmatched.subList(Math.min(from, size), Math.min(to, size)).stream()
        .map(Print::connection);
  }

  private static Map<TracedConnection, Link> gather(
      Run run, Stream<TracedConnection> connections, Spool spool) throws IOException {
    Set<TracedConnection> wanted = connections.collect(Collectors.toSet());
    Map<TracedConnection, Link> links = new HashMap<>();
    run.gather(wanted::contains, spool, link -> links.put(link.connection, link));
    return links;
  }
}
