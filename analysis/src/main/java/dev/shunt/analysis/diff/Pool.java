package dev.shunt.analysis.diff;

import dev.shunt.analysis.protocol.Direction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A route whose connections have no equals, seen as a bag of requests in each run. */
final class Pool {
  final Route route;
  final Bag first;
  final Bag second;

  private final Spool spool;

  /** How many more times the first run has each request, once they are to be compared. */
  Map<Long, Long> surplus = Map.of();

  Pool(Route route, Spool spool) {
    this.route = route;
    this.spool = spool;
    this.first = new Bag(spool);
    this.second = new Bag(spool);
  }

  /**
   * Decides from the full bags whether requests, rather than whole connections, are to be compared.
   */
  boolean prefersRequests(boolean always, Findings findings) {
    boolean decoded = first.decodedLead + second.decodedLead > 0;
    boolean concurrent = first.isConcurrent || second.isConcurrent;
    boolean ordered =
        route.first.unmatched.size() == 1 && route.second.unmatched.size() == 1 && !concurrent;
    if (!always
        && !decoded
        && (ordered || !(first.reusesConnections || second.reusesConnections))) {
      return false;
    }
    if (route.unmatched().anyMatch(Print::isCut)) {
      findings.notes.add(
          "to compare "
              + route.name()
              + " by their requests, record with payload=all: requests beyond the stored payload cannot be matched");
      return false;
    }
    Surplus odd = new Surplus(first.whole.anywhere, second.whole.anywhere, spool);
    boolean inOrder = odd.total == 0 && first.order == second.order;
    boolean prefers =
        odd.total == 0
            ? (inOrder ? decoded : concurrent || first.grouping != second.grouping)
            : decoded
                || haveMoved(odd, first.whole, second.whole)
                || haveMoved(
                    new Surplus(first.asked.anywhere, second.asked.anywhere, spool),
                    first.asked,
                    second.asked);
    if (odd.total >= Surplus.MAX_LISTED || !(always || prefers)) {
      return false;
    }
    surplus = odd.counts;
    if (!always && (inOrder || ordered)) {
      findings.notes.add(route.name() + " were compared by their requests");
    } else {
      findings.noteAmbiguity(
          route.name()
              + " ("
              + route.first.all.size()
              + " in the first run, "
              + route.second.all.size()
              + " in the second) were compared as a pool: by their requests, in any order and on any connection");
    }
    return true;
  }

  /** A pool's size may vary, so each way of ending need only occur in both runs. */
  void compareEndings(Findings findings) {
    for (Direction direction : Direction.values()) {
      Print ofFirst = endingUnlike(route.first.all, route.second.all, direction);
      Print ofSecond = endingUnlike(route.second.all, route.first.all, direction);
      if (ofFirst != null || ofSecond != null) {
        Print mine = ofFirst != null ? ofFirst : route.first.all.get(0);
        Print theirs = ofSecond != null ? ofSecond : route.second.all.get(0);
        findings.compareEndings(
            mine.connection(),
            mine.closing(direction),
            theirs.connection(),
            theirs.closing(direction),
            direction,
            route.first.all.size() + route.second.all.size() > 2);
      }
    }
  }

  /** True if most hashes are in both runs, and more are so than stay in their places. */
  private boolean haveMoved(Surplus odd, Bag.Hashes mine, Bag.Hashes theirs) {
    return 2 * odd.total < odd.all
        && odd.total < new Surplus(mine.inPlace, theirs.inPlace, spool).total;
  }

  private static @Nullable Print endingUnlike(
      List<Print> prints, List<Print> others, Direction direction) {
    Set<Ending> known =
        others.stream().map(print -> print.closing(direction).ending()).collect(Collectors.toSet());
    return prints.stream()
        .filter(print -> !known.contains(print.closing(direction).ending()))
        .findFirst()
        .orElse(null);
  }
}
