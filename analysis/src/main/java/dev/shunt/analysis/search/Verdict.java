package dev.shunt.analysis.search;

import dev.shunt.analysis.explain.Finding;
import java.util.List;

/**
 * What shaking has found.
 *
 * @param runs those of the search, without the undisturbed ones and the shrinking
 * @param bugs none if the program survived
 * @param remarks the first finding of each kind in the runs that passed
 * @param untried how many hard faults were left when the runs were used up
 */
public record Verdict(List<Run> runs, List<Bug> bugs, List<Remark> remarks, int untried) {
  /** An outcome without its faults, which can be many. */
  public record Run(
      Schedule schedule, Outcome.Ending ending, int status, long millis, long faults) {
    Run(Outcome outcome) {
      this(
          outcome.schedule(),
          outcome.ending(),
          outcome.status(),
          outcome.time().toMillis(),
          outcome.survey().fired());
    }
  }

  /** A shrunk failure, and how often it came again. */
  public record Bug(Shrinker.Result shrunk, int replays, int failedReplays) {
    public Outcome failure() {
      return shrunk.failure();
    }

    /** Where its last fault struck, which is what tells two failures apart. */
    public String place() {
      List<Fault> faults = failure().faults();
      return faults.get(faults.size() - 1).site().place();
    }
  }

  /** What {@code explain} has found in the run of that name, which passed all the same. */
  public record Remark(String run, Finding finding) {}

  long faults() {
    return runs.stream().mapToLong(Run::faults).sum();
  }

  long unfinished() {
    return runs.stream().filter(run -> run.ending() == Outcome.Ending.TOO_SLOW).count();
  }
}
