package dev.shunt.analysis.search;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** How a program waits on the connection that a hard fault has struck. */
public enum StruckRead {
  /** A read's timeout has yet to expire. */
  TIMED,
  /** A thread is in a read that has none. */
  UNTIMED,
  /** No thread reads, so a selector or a timer may be keeping the time. */
  UNKNOWN;

  private static final long FOREVER = Long.MAX_VALUE;

  static StruckRead of(Trace trace) throws IOException {
    Map<TracedSocket, Long> deadlines = new HashMap<>();
    TracedSocket struck = null;
    try (Events events = trace.events(Progress.SILENT)) {
      while (events.next()) {
        TraceRecord record = events.record();
        TracedSocket socket = events.socket();
        if (record.type == RecordType.FAULT && record.value(Values.FAULT_ADDED) == 0) {
          struck = socket;
        } else if (socket != null) {
          follow(record, socket, deadlines);
        }
      }
    }
    if (struck == null) {
      return UNKNOWN;
    }
    long own = deadlines.getOrDefault(struck, 0L);
    // A client that gives up frees the job, whatever its server's thread does.
    long clients =
        struck.role() == TracedSocket.Role.ACCEPTED
            ? deadlines.getOrDefault(struck.otherEnd(), 0L)
            : 0;
    if (isPending(own, trace) || isPending(clients, trace)) {
      return TIMED;
    }
    return own == FOREVER ? UNTIMED : UNKNOWN;
  }

  /** A loop that retries after each timeout is one record, so it keeps its first deadline. */
  private static void follow(
      TraceRecord record, TracedSocket socket, Map<TracedSocket, Long> deadlines) {
    if (record.type == RecordType.AWAIT
        && (record.value(Values.AWAIT_EVENT) & SocketCalls.POLL_IN) != 0) {
      long nanos = record.value(Values.AWAIT_NANOS);
      deadlines.put(socket, nanos == 0 ? FOREVER : record.time + Math.min(nanos, FOREVER / 2));
    } else if (record.type.reads() && record.phase == Phase.ENTER) {
      deadlines.put(socket, FOREVER);
    } else if (record.type == RecordType.CLOSE
        || (record.type.reads() && record.result != SocketCalls.WOULD_BLOCK)) {
      deadlines.remove(socket);
    }
  }

  private static boolean isPending(long deadline, Trace trace) {
    return deadline != FOREVER && deadline > trace.openedTime();
  }
}
