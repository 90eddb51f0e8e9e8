package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares routes by their requests: one pass for the hashes, and another for those that a run
 * lacks.
 */
final class ByRequests {
  /** One run's part in the pools, by the numbers of its connections. */
  private static final class Share {
    final Run run;
    final boolean isFirst;
    final @Nullable Pool[] pools;
    final BitSet unmatched = new BitSet();

    Share(Run run, boolean isFirst, List<Pool> all) {
      this.run = run;
      this.isFirst = isFirst;
      this.pools = new Pool[run.trace.connections().size() + 1];
      for (Pool pool : all) {
        Route.Half half = isFirst ? pool.route.first : pool.route.second;
        // Where TLS is seen into, a connection without plaintext has not got beyond its handshake.
        boolean seesIntoTls =
            half.all.stream().anyMatch(print -> anyEnd(print, TracedSocket::hasPlaintext));
        half.all.stream()
            .filter(
                print ->
                    !seesIntoTls
                        || anyEnd(print, TracedSocket::hasPlaintext)
                        || !anyEnd(print, TracedSocket::speaksTls))
            .forEach(print -> pools[print.connection().number()] = pool);
        half.unmatched.forEach(print -> unmatched.set(print.connection().number()));
      }
    }

    boolean has(TracedConnection connection) {
      return pools[connection.number()] != null;
    }

    Pool poolOf(TracedConnection connection) {
      return Objects.requireNonNull(pools[connection.number()]);
    }

    Bag bagOf(TracedConnection connection) {
      return isFirst ? poolOf(connection).first : poolOf(connection).second;
    }
  }

  /** What is still sought of one pool, and what has been found. */
  private record Odd(Map<Long, Long> sought, Set<Long> setups, List<Talk> found) {}

  private ByRequests() {}

  /** Returns the routes whose whole connections are to be compared instead. */
  static List<Route> compare(List<Route> routes, Run one, Run two, Rules rules, Findings findings)
      throws IOException {
    if (rules.pooling() == Rules.Pooling.NEVER || rules.comparesCalls()) {
      return routes;
    }
    try (Spool spool = new Spool()) {
      List<Pool> pools =
          routes.stream()
              .filter(
                  route ->
                      !route.first.all.isEmpty()
                          && !route.second.all.isEmpty()
                          && route.unmatched().allMatch(Print::isFaithful))
              .map(route -> new Pool(route, spool))
              .collect(Collectors.toCollection(ArrayList::new));
      if (!pools.isEmpty()) {
        fill(new Share(one, true, pools), spool);
        fill(new Share(two, false, pools), spool);
      }
      pools.removeIf(
          pool -> !pool.prefersRequests(rules.pooling() == Rules.Pooling.ALWAYS, findings));
      List<Pool> differing = pools.stream().filter(pool -> !pool.surplus.isEmpty()).toList();
      if (!differing.isEmpty()) {
        Function<Pool, List<Talk>> first = findOdd(new Share(one, true, differing), spool);
        Function<Pool, List<Talk>> second = findOdd(new Share(two, false, differing), spool);
        for (Pool pool : differing) {
          Likeness.pair(
                  first.apply(pool),
                  second.apply(pool),
                  List.of(
                      talk -> talk.hash(Direction.TO_SERVER),
                      talk -> Objects.requireNonNull(talk.request()).shapeKey()))
              .forEach(findings::compareRequests);
        }
      }
      pools.forEach(pool -> pool.compareEndings(findings));
      Set<Route> done = pools.stream().map(pool -> pool.route).collect(Collectors.toSet());
      return routes.stream().filter(route -> !done.contains(route)).toList();
    }
  }

  private static boolean anyEnd(Print print, Predicate<TracedSocket> test) {
    return print.connection().ends().anyMatch(test);
  }

  private static void fill(Share share, Spool spool) throws IOException {
    RequestReader.read(
        share.run,
        share::has,
        false,
        spool,
        new RequestReader.Sink() {
          @Override
          public void accept(Talk request) {
            share
                .bagOf(request.connection())
                .add(request, share.unmatched.get(request.connection().number()));
          }

          @Override
          public void end(TracedConnection connection) {
            share.bagOf(connection).end(connection);
          }
        });
  }

  private static Function<Pool, List<Talk>> findOdd(Share share, Spool spool) throws IOException {
    long sign = share.isFirst ? 1 : -1;
    Map<Pool, Odd> all = new HashMap<>();
    Function<Pool, Odd> oddOf =
        pool ->
            all.computeIfAbsent(
                pool,
                same -> new Odd(new HashMap<>(pool.surplus), new HashSet<>(), new ArrayList<>()));
    RequestReader.read(
        share.run,
        share::has,
        true,
        spool,
        request -> {
          Odd odd = oddOf.apply(share.poolOf(request.connection()));
          if (Bag.counts(request, share.unmatched.get(request.connection().number()), odd.setups)) {
            long hash = request.hash();
            if (odd.sought.getOrDefault(hash, 0L) * sign > 0) {
              odd.sought.merge(hash, -sign, Long::sum);
              odd.found.add(request);
            }
          }
        });
    return oddOf.andThen(Odd::found);
  }
}
