package dev.shunt.analysis.search;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.explain.Finding;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.options.FaultRule;
import dev.shunt.core.options.Setting;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One search: the undisturbed run, the schedules, and the shrinking of each failure. */
public final class Search {
  public static final int LEGAL_RUNS = 20;
  public static final int HARD_RUNS = 200;
  public static final int SHRINK_RUNS = 60;

  /**
   * What the user asks for.
   *
   * @param rules the user's own, which then serve for every run; or none
   * @param skips kinds of fault, and places in the program
   */
  public record Request(
      int runs,
      int shrinkRuns,
      long seed,
      @Nullable Duration timeout,
      List<String> rules,
      List<String> skips,
      boolean keepsGoing,
      boolean hard) {}

  private static final int MAX_BUGS = 10;
  private static final int REPLAYS = 2;
  private static final int RECOVERIES = 3;
  private static final int REPLAYS_WHEN_FLAKY = 5;

  private final Runner runner;
  private final Request request;
  private final Skips skips;
  private final List<Verdict.Run> runs = new ArrayList<>();
  private final List<Verdict.Bug> bugs = new ArrayList<>();
  private final Map<Finding.Kind, Verdict.Remark> remarks = new EnumMap<>(Finding.Kind.class);
  private Patience patience;
  private @Nullable HardJudge judge;

  /** Whether the runs share connections, which a hard fault breaks for the next. */
  private boolean sharesConnections;

  public Search(Runner runner, Request request) {
    this.runner = runner;
    this.request = request;
    this.skips = new Skips(request.skips());
    this.patience =
        request.timeout() == null ? Patience.ENDLESS : Patience.fixed(request.timeout());
  }

  /** The rules as they were typed. Those that {@code legal} stands for share one text. */
  public static List<String> textsOf(List<FaultRule> rules) {
    return rules.stream().map(rule -> rule.text).distinct().toList();
  }

  public static Duration timeout(Setting typed) {
    if (typed.nanos() == 0) {
      throw typed.invalid("expected more than 0");
    }
    return Duration.ofNanos(typed.nanos());
  }

  /** Throws {@link Trouble} where a verdict would mean nothing. */
  public Verdict run() throws IOException, InterruptedException {
    Outcome usual = runUndisturbed("must pass undisturbed, but it ");
    if (request.hard() && runner.isInThisJvm()) {
      // The first run may have filled a pool, which all later ones find open.
      usual = runUndisturbed("must pass undisturbed, but the second time it ");
      sharesConnections =
          usual.survey().ends().stream()
              .anyMatch(end -> end.socket().role() == TracedSocket.Role.FOUND);
    }
    if (usual.survey().ends().isEmpty()) {
      throw new Trouble("nothing to inject: " + runner.whyIdle(usual.survey()));
    }
    noteFindings("the undisturbed run", usual);
    adaptTo(usual);
    int untried = 0;
    if (request.hard()) {
      judge =
          new HardJudge(
              usual.survey(), control -> runAndRecover("the same without the answer", control));
      List<Schedule> all =
          request.rules().isEmpty()
              ? HardSchedules.of(usual.survey(), request.seed(), runner.isInThisJvm())
              : List.of(new Schedule("the given faults", request.rules(), request.seed(), true));
      untried = Math.max(0, all.size() - request.runs());
      tryEach(all::get, all.size() - untried);
    } else {
      tryEach(new Schedules(usual, request.rules(), request.seed())::forRun, request.runs());
    }
    return meaningful(new Verdict(runs, bugs, List.copyOf(remarks.values()), untried));
  }

  private void adaptTo(Outcome usual) {
    if (request.timeout() == null) {
      patience =
          request.hard()
              ? Patience.underHardFaults(usual.time())
              : Patience.after(usual.time(), usual.survey().bytes());
    }
    runner.adaptTo(usual.survey());
  }

  /** One failure may hide another, so its schedule is tried again without its place. */
  private void tryEach(IntFunction<Schedule> schedules, int count)
      throws IOException, InterruptedException {
    for (int run = 0; run < count; ) {
      Verdict.Bug bug = tryOne("run " + (run + 1), count, schedules.apply(run));
      if (bug != null) {
        bugs.add(bug);
        if (!request.keepsGoing() || bugs.size() == MAX_BUGS) {
          return;
        }
      }
      run += bug != null && skips.addPlace(bug.place()) ? 0 : 1;
    }
  }

  private Verdict.@Nullable Bug tryOne(String name, int count, Schedule schedule)
      throws IOException, InterruptedException {
    if (skips.applyTo(schedule).rules().isEmpty()) {
      return null;
    }
    Outcome outcome = runFaulty(name + "/" + count + ", " + schedule.title(), schedule);
    runs.add(new Verdict.Run(outcome));
    if (outcome.failed()) {
      return pinDown(outcome);
    }
    if (outcome.survey().ends().isEmpty()) {
      throw new Trouble(
          name
              + " injected nothing, as it made no connection, unlike the undisturbed run: a daemon or a cached result may have answered");
    }
    if (outcome.passed() && !schedule.hard()) {
      noteFindings(name, outcome);
    }
    return null;
  }

  private void noteFindings(String run, Outcome outcome) {
    for (Finding finding : outcome.explanation().findings()) {
      remarks.putIfAbsent(finding.kind(), new Verdict.Remark(run, finding));
    }
  }

  private Verdict meaningful(Verdict verdict) {
    if (verdict.faults() == 0) {
      throw new Trouble(
          "nothing was injected: the "
              + runner.noun()
              + " made connections, but no fault applied to their calls");
    }
    if (verdict.unfinished() == verdict.runs().size()) {
      throw new Trouble("no run finished under faults: give them a longer timeout");
    }
    return verdict;
  }

  private Verdict.@Nullable Bug pinDown(Outcome first) throws IOException, InterruptedException {
    checkSteady();
    boolean hard = first.schedule().hard();
    // A hard run has one fault, and each of its replays is a long wait.
    Shrinker.Result shrunk = hard ? new Shrinker.Result(first, true, true, 0) : shrink(first);
    int replays = 0;
    int failed = 0;
    while (replays < (hard ? 1 : failed == replays ? REPLAYS : REPLAYS_WHEN_FLAKY)) {
      replays++;
      Outcome replay = runFaulty("replay", shrunk.failure().schedule());
      failed += replay.failed() ? 1 : 0;
    }
    if (failed == 0 && first.flaw() != null && !first.flaw().showsByItself()) {
      // It has rested on the order of two threads' steps, which proves nothing.
      return null;
    }
    // A failure that comes and goes may owe nothing to the faults.
    for (int i = 0; failed < replays && i < REPLAYS_WHEN_FLAKY; i++) {
      checkSteady();
    }
    return new Verdict.Bug(shrunk, replays, failed);
  }

  private Shrinker.Result shrink(Outcome first) throws IOException, InterruptedException {
    Shrinker.Trial trial =
        schedule ->
            runFaulty("shrinking, " + Plural.count(schedule.rules().size(), "rule"), schedule);
    return new Shrinker(trial, first, request.shrinkRuns()).shrink();
  }

  private void checkSteady() throws IOException, InterruptedException {
    runUndisturbed("is flaky, or a failed run spoils the next: undisturbed, it now ");
  }

  private Outcome runUndisturbed(String complaint) throws IOException, InterruptedException {
    Outcome outcome = runner.run("undisturbed", Schedule.UNDISTURBED, patience);
    if (!outcome.passed()) {
      throw trouble(outcome, complaint + outcome.verb());
    }
    return outcome;
  }

  private Outcome runFaulty(String name, Schedule schedule)
      throws IOException, InterruptedException {
    Outcome outcome = runAndRecover(name, skips.applyTo(schedule));
    if (outcome.failed() && outcome.faults().isEmpty()) {
      throw trouble(
          outcome,
          "is flaky, or an earlier run spoils the next: it "
              + outcome.verb()
              + " before any fault was injected");
    }
    return judge == null ? outcome : outcome.with(judge.flawOf(outcome));
  }

  private Outcome runAndRecover(String name, Schedule schedule)
      throws IOException, InterruptedException {
    Outcome outcome = runner.run(name, schedule, patience);
    boolean recovered = !sharesConnections;
    for (int i = 0; i < RECOVERIES && !recovered; i++) {
      recovered = runner.run("reconnecting", Schedule.UNDISTURBED, patience).passed();
    }
    return outcome;
  }

  private Trouble trouble(Outcome outcome, String complaint) {
    runner.failedByItself(outcome);
    return new Trouble("the " + runner.noun() + " " + complaint);
  }
}
