package dev.shunt.analysis.diff;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How two multisets of hashes differ, in bounded memory. */
final class Surplus {
  static final int MAX_LISTED = 20_000;
  private static final int HASHES_PER_SHARE = 100_000;

  /** How many more times the first has each hash. It stops growing at {@link #MAX_LISTED}. */
  final Map<Long, Long> counts = new HashMap<>();

  /** The hashes of both, and those of either that the other lacks. */
  final long all;

  final long total;

  Surplus(Column first, Column second, Spool spool) {
    all = first.longCount() + second.longCount();
    int shares = (int) (1 + all / HASHES_PER_SHARE);
    List<Column> mine = split(first, shares, spool);
    List<Column> theirs = split(second, shares, spool);
    long odd = 0;
    for (int i = 0; i < shares; i++) {
      Map<Long, Long> share = new HashMap<>();
      tally(mine.get(i), 1, share);
      tally(theirs.get(i), -1, share);
      for (Map.Entry<Long, Long> entry : share.entrySet()) {
        odd += Math.abs(entry.getValue());
        if (counts.size() < MAX_LISTED) {
          counts.put(entry.getKey(), entry.getValue());
        }
      }
    }
    total = odd;
  }

  private static List<Column> split(Column hashes, int shares, Spool spool) {
    if (shares == 1) {
      return List.of(hashes);
    }
    List<Column> parts = Stream.generate(() -> new Column(spool)).limit(shares).toList();
    for (long i = 0; i < hashes.longCount(); i++) {
      long hash = hashes.getLong(i);
      parts.get(Math.floorMod(hash, shares)).addLong(hash);
    }
    return parts;
  }

  private static void tally(Column hashes, long step, Map<Long, Long> share) {
    for (long i = 0; i < hashes.longCount(); i++) {
      share.merge(hashes.getLong(i), step, (sum, more) -> sum + more == 0 ? null : sum + more);
    }
  }
}
