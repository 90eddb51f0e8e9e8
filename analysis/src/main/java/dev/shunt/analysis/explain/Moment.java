package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedProcess.Ending;

/**
 * A time at which to ask who waits for whom.
 *
 * @param isLast whether no record follows
 */
record Moment(long time, boolean isLast) {
  /** How long a running program may stand still before that means something. */
  static final long PATIENCE = 1_000_000_000;

  /** The trace does not say when a process was killed, only when it last made a call. */
  long lastSignOfLife(TracedProcess process) {
    return process.ending() == Ending.RUNNING ? time : Math.min(time, process.lastTime());
  }

  boolean isLongAfter(long earlier) {
    return time - earlier >= PATIENCE;
  }
}
