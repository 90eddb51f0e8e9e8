package dev.shunt.analysis.diff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Pairs talks that are not equal with those most like them. */
final class Likeness {
  /**
   * @param ambiguous whether another talk, unlike the chosen one, fitted as well
   */
  record Pair(@Nullable Talk first, @Nullable Talk second, boolean ambiguous) {}

  /** Beyond this many, talks are paired in batches, in the order in which they began. */
  private static final int BATCH = 256;

  private static final int OPENING_TOKENS = 1024;

  private record Candidate(int first, int second, double score) {}

  /** Enough of a span to tell how near another is. */
  private static final class Sketch {
    final long hash;
    final long length;
    final short[] opening;

    Sketch(Span span) {
      hash = span.hash();
      length = span.flow().length;
      short[] tokens =
          new short[span.lens().ignoresContent() ? 0 : (int) Math.min(length, OPENING_TOKENS)];
      Cursor cursor = span.cursor();
      int count = 0;
      for (int token = cursor.next();
          token != Cursor.END && count < tokens.length;
          token = cursor.next()) {
        tokens[count++] = (short) token;
      }
      opening = Arrays.copyOf(tokens, count);
    }

    double likeness(Sketch other) {
      if (hash == other.hash) {
        return 4;
      }
      int shared = Math.min(opening.length, other.opening.length);
      int prefix = Arrays.mismatch(opening, other.opening);
      int agreeing = 0;
      for (int i = 0; i < shared; i++) {
        agreeing += opening[i] == other.opening[i] ? 1 : 0;
      }
      return ((prefix < 0 ? shared : prefix) + agreeing) / (shared + 1.0)
          + (Math.min(length, other.length) + 1.0) / (Math.max(length, other.length) + 1.0);
    }
  }

  private Likeness() {}

  /** Every talk is in one pair; those of the longer list that are left over stand alone. */
  static List<Pair> pair(List<Talk> first, List<Talk> second) {
    if (first.size() == 1 && second.size() == 1) {
      return List.of(new Pair(first.get(0), second.get(0), false));
    }
    List<Pair> pairs = new ArrayList<>();
    for (int from = 0; from < Math.max(first.size(), second.size()); from += BATCH) {
      pairBatch(batch(first, from), batch(second, from), from > 0, pairs);
    }
    return pairs;
  }

  /**
   * The same, but talks that agree in the first key are paired first, then those that do in the
   * next.
   */
  static List<Pair> pair(List<Talk> first, List<Talk> second, List<Function<Talk, Object>> keys) {
    if (keys.isEmpty()) {
      return pair(first, second);
    }
    Map<Object, List<Talk>> others = group(second, keys.get(0));
    List<Pair> pairs = new ArrayList<>();
    List<Talk> firstLeft = new ArrayList<>();
    List<Talk> secondLeft = new ArrayList<>();
    group(first, keys.get(0))
        .forEach(
            (key, talks) -> {
              for (Pair pair :
                  pair(talks, Objects.requireNonNullElse(others.remove(key), List.of()))) {
                if (pair.first != null && pair.second != null) {
                  pairs.add(pair);
                } else if (pair.first != null) {
                  firstLeft.add(pair.first);
                } else if (pair.second != null) {
                  secondLeft.add(pair.second);
                }
              }
            });
    others.values().forEach(secondLeft::addAll);
    pairs.addAll(pair(firstLeft, secondLeft, keys.subList(1, keys.size())));
    return pairs;
  }

  private static Map<Object, List<Talk>> group(List<Talk> talks, Function<Talk, Object> key) {
    return talks.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }

  private static List<Talk> batch(List<Talk> talks, int from) {
    return talks.subList(Math.min(from, talks.size()), Math.min(from + BATCH, talks.size()));
  }

  private static void pairBatch(
      List<Talk> first, List<Talk> second, boolean guessed, List<Pair> pairs) {
    double[][] scores = scores(first, second);
    List<Candidate> candidates = new ArrayList<>();
    for (int i = 0; i < first.size(); i++) {
      for (int j = 0; j < second.size(); j++) {
        candidates.add(new Candidate(i, j, scores[i][j]));
      }
    }
    candidates.sort(Comparator.comparingDouble(Candidate::score).reversed());
    long[] firstHashes = first.stream().mapToLong(Talk::hash).toArray();
    long[] secondHashes = second.stream().mapToLong(Talk::hash).toArray();
    boolean[] firstTaken = new boolean[first.size()];
    boolean[] secondTaken = new boolean[second.size()];
    for (Candidate best : candidates) {
      int i = best.first;
      int j = best.second;
      if (firstTaken[i] || secondTaken[j]) {
        continue;
      }
      boolean tied =
          IntStream.range(0, first.size())
                  .anyMatch(
                      k ->
                          !firstTaken[k]
                              && firstHashes[k] != firstHashes[i]
                              && scores[k][j] >= best.score)
              || IntStream.range(0, second.size())
                  .anyMatch(
                      k ->
                          !secondTaken[k]
                              && secondHashes[k] != secondHashes[j]
                              && scores[i][k] >= best.score);
      firstTaken[i] = true;
      secondTaken[j] = true;
      pairs.add(new Pair(first.get(i), second.get(j), tied || guessed));
    }
    IntStream.range(0, first.size())
        .filter(i -> !firstTaken[i])
        .forEach(i -> pairs.add(new Pair(first.get(i), null, false)));
    IntStream.range(0, second.size())
        .filter(j -> !secondTaken[j])
        .forEach(j -> pairs.add(new Pair(null, second.get(j), false)));
  }

  private static double[][] scores(List<Talk> first, List<Talk> second) {
    List<List<Sketch>> others = second.stream().map(Likeness::sketch).toList();
    double[][] scores = new double[first.size()][second.size()];
    for (int i = 0; i < first.size(); i++) {
      List<Sketch> mine = sketch(first.get(i));
      for (int j = 0; j < second.size(); j++) {
        for (int span = 0; span < Math.min(mine.size(), others.get(j).size()); span++) {
          scores[i][j] += mine.get(span).likeness(others.get(j).get(span));
        }
      }
    }
    return scores;
  }

  private static List<Sketch> sketch(Talk talk) {
    return talk.spans().stream().map(Sketch::new).toList();
  }
}
