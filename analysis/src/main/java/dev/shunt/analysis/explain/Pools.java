package dev.shunt.analysis.explain;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.model.TracedProcess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pools for which threads wait. A pool's connections are those that its code has opened or
 * used.
 */
final class Pools {
  /**
   * @param waiters the one that has waited longest first
   */
  record Pool(TracedProcess process, Set<String> marks, List<Sighting> waiters) {
    /** Such as {@code 7 threads wait for the pool}. */
    String demand() {
      return Plural.count(waiters.size(), "thread")
          + (waiters.size() == 1 ? " waits" : " wait")
          + " for the pool";
    }

    /** A line for each place at which they do. */
    List<String> places() {
      Map<String, List<Sighting>> byPlace =
          waiters.stream()
              .collect(
                  Collectors.groupingBy(
                      seen -> seen.stack().place("in"), LinkedHashMap::new, Collectors.toList()));
      return byPlace.values().stream()
          .limit(PLACES_SHOWN)
          .map(
              same ->
                  same.get(0)
                      + (same.size() == 1 ? "" : "; and " + (same.size() - 1) + " more there"))
          .toList();
    }

    boolean owns(End end) {
      return end.process() == process
          && end.socket.isClient()
          && Stream.of(
                  new Stack(process, end.socket.stack()),
                  end.sendersStack(),
                  new Stack(process, end.readersStack))
              .anyMatch(stack -> stack.passesThrough(marks));
    }
  }

  private static final int PLACES_SHOWN = 3;

  private final List<Pool> drained = new ArrayList<>();

  Pools(Standstill now) {
    Map<List<Object>, Pool> pools = new LinkedHashMap<>();
    for (Sighting seen :
        now.sightings().stream().sorted(Comparator.comparingLong(Sighting::since)).toList()) {
      Set<String> marks = seen.parked() ? seen.stack().pool() : Set.of();
      if (!marks.isEmpty()) {
        TracedProcess process = seen.actor().process();
        pools
            .computeIfAbsent(
                List.of(process, marks), key -> new Pool(process, marks, new ArrayList<>()))
            .waiters
            .add(seen);
      }
    }
    pools.values().stream()
        .filter(pool -> now.age(pool.waiters.get(0)) >= Moment.PATIENCE)
        .forEach(drained::add);
  }

  List<Pool> drained() {
    return drained;
  }

  /** The drained pool of which a thread with that stack holds this connection. */
  @Nullable Pool drainedBy(End end, Stack stack) {
    return drained.stream()
        .filter(
            pool ->
                pool.owns(end)
                    || (pool.process == end.process()
                        && end.socket.isClient()
                        && stack.passesThrough(pool.marks)))
        .findFirst()
        .orElse(null);
  }

  @Nullable Pool awaitedBy(Actor thread) {
    return drained.stream()
        .filter(pool -> pool.waiters.stream().anyMatch(seen -> seen.actor().equals(thread)))
        .findFirst()
        .orElse(null);
  }
}
