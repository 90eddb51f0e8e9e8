package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Spots the record that may end a hang. Killing one process wakes the others, and so does a
 * timeout, so the hang is seen just before that record and not at the end of the trace.
 */
final class Interruptions {
  /** Each costs a look at every socket. */
  private static final int MAX_TIMEOUTS = 64;

  private final Run run;
  private final Set<TracedProcess> mourned = new HashSet<>();
  private int timeouts;

  Interruptions(Run run) {
    this.run = run;
  }

  /** Whether this is the first sign that some process is gone. */
  boolean revealsDeath(Actor actor, TraceRecord record, @Nullable End end) {
    if (record.phase == TraceRecord.Phase.NOTE) {
      return false;
    }
    if (actor.process().wasAttached()) {
      Wait wait = run.waits.enteredBy(actor);
      if (wait != null
          && wait.style() == Wait.Style.FOUND_BLOCKED
          && mourns(run.end(actor.process(), wait.subject()), record)) {
        return true;
      }
    }
    if (record.phase != TraceRecord.Phase.RETURN) {
      return false;
    }
    if (record.type != RecordType.SELECT) {
      return end != null && isBadNews(record, end) && mourns(end, record);
    }
    for (int i = Values.SELECT_READY; i + 1 < record.valueCount(); i += 2) {
      End ready = run.end(actor.process(), record.value(i));
      if (ready != null && isBadNews(record.value(i + 1), ready) && mourns(ready, record)) {
        return true;
      }
    }
    return false;
  }

  boolean isLongTimeout(TraceRecord record, @Nullable End end) {
    return record.type == RecordType.AWAIT
        && record.duration >= Moment.PATIENCE / 2
        && End.hasExpired(record)
        && end != null
        && end.other != null
        && !end.receivesMoreLater()
        && timeouts++ < MAX_TIMEOUTS;
  }

  private static boolean isBadNews(TraceRecord record, End end) {
    if (record.type == RecordType.AWAIT) {
      return !End.hasExpired(record) && isBadNews(record.value(Values.AWAIT_EVENT), end);
    }
    boolean cutShort =
        record.type.writes()
            && record.value(Values.IO_BLOCKING) != 0
            && record.result < record.value(Values.IO_LENGTH);
    return cutShort
        || record.result == Values.THROWN
        || (record.type.reads() && record.result == SocketCalls.END_OF_STREAM);
  }

  private static boolean isBadNews(long events, End end) {
    return events != SocketCalls.POLL_IN || !end.receivesMoreLater();
  }

  private boolean mourns(@Nullable End end, TraceRecord record) {
    return end != null
        && end.other != null
        && end.other.isAbandonedAt(record.time)
        && mourned.add(end.other.process());
  }
}
