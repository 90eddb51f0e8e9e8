package dev.shunt.analysis.search;

import dev.shunt.analysis.search.Outcome.Ending;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides when to stop a run. */
@FunctionalInterface
public interface Patience {
  Patience ENDLESS = (elapsed, still, bytes, read) -> null;

  /**
   * Returns null to wait on.
   *
   * @param still the part of the elapsed time in which no byte moved
   * @param read costs a pass over the trace
   */
  @Nullable Ending judge(Duration elapsed, Duration still, long bytes, Supplier<StruckRead> read);

  static Patience fixed(Duration timeout) {
    return (elapsed, still, bytes, read) ->
        elapsed.compareTo(timeout) > 0 ? Ending.TIMED_OUT : null;
  }

  /** Legal faults add time in which bytes move. They add none in which nothing does. */
  static Patience after(Duration usualTime, long usualBytes) {
    Duration stillLimit = usualTime.multipliedBy(3).plusSeconds(3);
    Duration limit = usualTime.multipliedBy(20).plusSeconds(60);
    return (elapsed, still, bytes, read) -> {
      if (still.compareTo(stillLimit) > 0) {
        return Ending.HUNG;
      }
      if (elapsed.compareTo(limit) > 0) {
        return bytes > 10 * usualBytes ? Ending.RAN_AWAY : Ending.TOO_SLOW;
      }
      return null;
    };
  }

  /** A hard fault adds the program's own timeout. One that no read shows gets the common 30 s. */
  static Patience underHardFaults(Duration usualTime) {
    return (elapsed, still, bytes, read) -> {
      long lateSeconds = elapsed.minus(usualTime.multipliedBy(3)).toSeconds();
      if (lateSeconds < 10) {
        return lateSeconds == 1 && read.get() == StruckRead.PATIENT_CLIENT
            ? Ending.TIMED_READ
            : null;
      }
      return switch (read.get()) {
        case TIMED, PATIENT_CLIENT -> Ending.TIMED_READ;
        case UNTIMED, SWALLOWED -> Ending.HUNG;
        case UNKNOWN -> lateSeconds >= 35 ? Ending.HUNG : null;
      };
    };
  }
}
