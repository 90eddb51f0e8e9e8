package dev.shunt.cli.shake;

import dev.shunt.cli.io.Plural;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.io.Trouble;
import dev.shunt.cli.launch.AgentSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One session: the undisturbed run, the schedules, and the shrinking of the first failure. */
final class Search {
  /** What the flags ask for. */
  record Limits(int runs, int shrinkRuns, long seed, @Nullable Duration timeout) {}

  private static final int REPLAYS = 2;
  private static final int REPLAYS_WHEN_FLAKY = 5;

  private final Terminal terminal;
  private final Runner runner;
  private final Limits limits;
  private AgentSettings settings;
  private Patience patience;

  Search(Terminal terminal, Runner runner, AgentSettings settings, Limits limits) {
    this.terminal = terminal;
    this.runner = runner;
    this.settings = settings;
    this.limits = limits;
    this.patience = limits.timeout() == null ? Patience.ENDLESS : Patience.fixed(limits.timeout());
  }

  Verdict run(List<String> chosenRules) throws IOException, InterruptedException {
    Outcome usual = runUndisturbed("the command must pass undisturbed, but it ");
    if (usual.survey().ends().isEmpty()) {
      throw new Trouble("nothing to inject: " + usual.survey().whyIdle());
    }
    adaptTo(usual);
    Schedules schedules = new Schedules(usual, chosenRules, limits.seed());
    List<Verdict.Run> runs = new ArrayList<>();
    for (int run = 0; run < limits.runs(); run++) {
      Schedule schedule = schedules.forRun(run);
      String name = "run " + (run + 1);
      Outcome outcome = runFaulty(name + "/" + limits.runs() + ", " + schedule.title(), schedule);
      runs.add(new Verdict.Run(outcome));
      if (outcome.failed()) {
        return new Verdict(runs, pinDown(outcome));
      }
      if (outcome.survey().ends().isEmpty()) {
        throw new Trouble(
            name
                + " injected nothing, as it made no connection, unlike the undisturbed run: a daemon or a cached result may have answered");
      }
    }
    return survived(new Verdict(runs, null));
  }

  private void adaptTo(Outcome usual) {
    Survey survey = usual.survey();
    if (limits.timeout() == null) {
      patience = Patience.after(usual.time(), survey.bytes());
    }
    if (!survey.spared().isEmpty() && survey.targets().size() == 1) {
      // Then the agent need not even start in the build tool.
      settings = settings.with("processes", survey.targets().get(0));
    }
  }

  private static Verdict survived(Verdict verdict) {
    if (verdict.faults() == 0) {
      throw new Trouble(
          "nothing was injected: the command made connections, but no fault applied to their calls");
    }
    if (verdict.unfinished() == verdict.runs().size()) {
      throw new Trouble("no run finished under faults: give them longer with --timeout");
    }
    return verdict;
  }

  private Verdict.Bug pinDown(Outcome first) throws IOException, InterruptedException {
    checkSteady();
    Shrinker.Result shrunk =
        new Shrinker(
                schedule ->
                    runFaulty(
                        "shrinking, " + Plural.count(schedule.rules().size(), "rule"), schedule),
                first,
                limits.shrinkRuns())
            .shrink();
    int replays = 0;
    int failed = 0;
    while (replays < (failed == replays ? REPLAYS : REPLAYS_WHEN_FLAKY)) {
      replays++;
      Outcome replay = runFaulty("replay", shrunk.failure().schedule());
      failed += replay.failed() ? 1 : 0;
    }
    // A failure that comes and goes may owe nothing to the faults.
    for (int i = 0; failed < replays && i < REPLAYS_WHEN_FLAKY; i++) {
      checkSteady();
    }
    return new Verdict.Bug(shrunk, replays, failed);
  }

  private void checkSteady() throws IOException, InterruptedException {
    runUndisturbed("the command is flaky, or a failed run spoils the next: undisturbed, it now ");
  }

  private Outcome runUndisturbed(String complaint) throws IOException, InterruptedException {
    Outcome outcome = runOnce("undisturbed", Schedule.UNDISTURBED);
    if (!outcome.passed()) {
      throw trouble(outcome, complaint + outcome.verb());
    }
    return outcome;
  }

  private Outcome runFaulty(String name, Schedule schedule)
      throws IOException, InterruptedException {
    Outcome outcome = runOnce(name, schedule);
    if (outcome.failed() && outcome.faults().isEmpty()) {
      throw trouble(
          outcome,
          "the command is flaky, or an earlier run spoils the next: it "
              + outcome.verb()
              + " before any fault was injected");
    }
    return outcome;
  }

  private Outcome runOnce(String name, Schedule schedule) throws IOException, InterruptedException {
    terminal.status(name + " ...");
    Outcome outcome = runner.run(settings, schedule, patience);
    terminal.tell(name + ": " + outcome.summary());
    return outcome;
  }

  private Trouble trouble(Outcome outcome, String message) {
    outcome.output().forEach(line -> terminal.tell("| " + Report.untabbed(line)));
    return new Trouble(message);
  }
}
