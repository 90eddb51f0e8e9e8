package dev.shunt.analysis.search;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Chooses each run's faults, the harshest first, in doses that suit the undisturbed run. */
final class Schedules {
  private static final long MIN_PAUSE_BUDGET_MILLIS = 2000;

  /** Each fault costs a stack trace, so about this many calls of a run get one. */
  private static final long CALL_BUDGET = 100_000;

  private static final int MERGE_MILLIS = 50;
  private static final int FULL_MILLIS = 30;
  private static final int EARLY_BYTES = 16 << 10;

  /** Enough for what a TLS client sends in its handshake. */
  private static final int MIN_EARLY_BYTES = 2048;

  private final Survey usual;
  private final long pauseBudgetMillis;
  private final List<String> chosenRules;
  private final long firstSeed;

  /**
   * @param chosenRules the user's own, which then serve for every run; or none
   */
  Schedules(Outcome undisturbed, List<String> chosenRules, long firstSeed) {
    this.usual = undisturbed.survey();
    this.pauseBudgetMillis = Math.max(MIN_PAUSE_BUDGET_MILLIS, undisturbed.time().toMillis());
    this.chosenRules = chosenRules;
    this.firstSeed = firstSeed;
  }

  /** Runs count from 0. */
  Schedule forRun(int run) {
    long seed = firstSeed + run;
    if (!chosenRules.isEmpty()) {
      return schedule("the given faults", seed, chosenRules);
    }
    List<String> shortReads = List.of(byteByByte("short-read"), often("short-read", 1));
    List<String> shortWrites = List.of(byteByByte("short-write"), often("short-write", 1));
    return switch (run) {
      case 0 -> {
        List<String> rules = new ArrayList<>(shortReads);
        rules.addAll(shortWrites);
        rules.addAll(List.of(pausing("split", 1, 1), connectLate(1)));
        yield schedule("every read and write short", seed, rules);
      }
      case 1 -> schedule("early messages merged", seed, List.of(earlyMerge()));
      case 2 -> schedule("short writes", seed, List.of(often("short-write", 1)));
      // A parser that reads until nothing is left meets a split only if an empty read follows it.
      case 3 ->
          schedule(
              "zero writes and empty reads",
              seed,
              List.of(byteByByte("short-read"), often("zero-write", 1), often("empty-read", 1)));
      case 4 ->
          schedule(
              "instant connects and split gathers",
              seed,
              List.of("connect-now:rate=1", pausing("split", 1, 5)));
      case 5 -> schedule("short reads", seed, List.of(often("short-read", 1) + ":max=16"));
      case 6 -> schedule("messages merged", seed, List.of(pausing("merge", 1, 10)));
      case 7 -> schedule("every kind", seed, everyKind(0.5));
      // A long wait queues writes up, and brief ones then leave the queue half written.
      case 8 ->
          schedule(
              "full send buffers", seed, List.of(fullBuffer(0.25), pausing("full-buffer", 1, 1)));
      // An empty read leaves the bytes to whichever part of the program looks next.
      case 9 ->
          schedule(
              "empty reads, then early messages merged",
              seed,
              List.of(often("empty-read", 1), earlyMerge()));
      default -> mixture(run, seed);
    };
  }

  private Schedule mixture(int run, long seed) {
    // Neighbouring seeds give Random nearly the same first numbers.
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    List<String> rules = everyKind(List.of(0.9, 0.5, 0.2, 0.05).get(run % 4));
    Collections.shuffle(rules, random);
    rules = rules.subList(0, 3 + random.nextInt(4));
    List<String> kinds = rules.stream().map(rule -> rule.split(":", -1)[0]).sorted().toList();
    return schedule(String.join(", ", kinds), seed, rules);
  }

  private List<String> everyKind(double rate) {
    return new ArrayList<>(
        List.of(
            often("short-read", rate),
            often("short-write", rate),
            often("zero-write", rate),
            often("empty-read", rate),
            fullBuffer(rate / 2),
            pausing("split", rate, 1),
            pausing("merge", rate / 4, 10),
            pausing("delay", rate / 4, 2),
            "connect-now:rate=0.5",
            connectLate(rate)));
  }

  /** Aims each rule at the processes with connections, where a build tool is to be spared. */
  private Schedule schedule(String title, long seed, List<String> rules) {
    List<String> aimed = new ArrayList<>();
    for (String rule : rules) {
      if (usual.spared().isEmpty() || rule.contains(":process=")) {
        aimed.add(rule);
      } else {
        usual.targets().forEach(glob -> aimed.add(rule + ":process=" + glob));
      }
    }
    return new Schedule(title, aimed, seed, false);
  }

  private String byteByByte(String kind) {
    long until = Math.max(16, Math.min(EARLY_BYTES, CALL_BUDGET / 2 / usual.ends().size()));
    return kind + ":rate=1:max=1:until=" + until;
  }

  private String often(String kind, double rate) {
    return kind + rateKey(rate, (double) CALL_BUDGET / Math.max(1, usual.calls()));
  }

  private String pausing(String kind, double rate, long millis) {
    return pausing(kind, rate, millis, (double) usual.calls());
  }

  private String fullBuffer(double rate) {
    return pausing("full-buffer", rate, FULL_MILLIS);
  }

  private String connectLate(double rate) {
    return pausing("connect-late", rate, 20, usual.ends().size());
  }

  private String pausing(String kind, double rate, long millis, double calls) {
    double affordable = pauseBudgetMillis / (millis * Math.max(1, calls));
    return kind + rateKey(rate, affordable) + ":time=" + millis + "ms";
  }

  /** Handshakes come first, so the range is narrowed before the rate is. */
  private String earlyMerge() {
    int until = EARLY_BYTES;
    while (until > MIN_EARLY_BYTES && readsBefore(until) * MERGE_MILLIS > pauseBudgetMillis) {
      until /= 2;
    }
    return pausing("merge", 1, MERGE_MILLIS, readsBefore(until)) + ":until=" + until;
  }

  private double readsBefore(double offset) {
    return usual.ends().stream()
        .map(end -> end.socket().received())
        .mapToDouble(read -> Math.ceil(read.calls() * Math.min(1, offset / (read.bytes() + 1))))
        .sum();
  }

  private static String rateKey(double wanted, double affordable) {
    BigDecimal rate = BigDecimal.valueOf(Math.min(wanted, affordable)).round(new MathContext(2));
    return ":rate=" + rate.stripTrailingZeros().toPlainString();
  }
}
