package dev.shunt.analysis.explain;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The connections that have heard nothing since they last sent. The kernel knows that of sockets
 * which are older than a trace.
 *
 * @param sendTimes by the local and the peer's port, in nanoseconds since the trace began
 */
public record LastWords(Map<List<Integer>, Long> sendTimes) {
  public static final LastWords UNKNOWN = new LastWords(Map.of());

  OptionalLong unansweredSince(End end) {
    Long time =
        sendTimes.isEmpty() || !end.isUntouched()
            ? null
            : sendTimes.get(List.of(portOf(end.socket.local()), portOf(end.socket.peer())));
    return time == null ? OptionalLong.empty() : OptionalLong.of(time);
  }

  private static int portOf(String endpoint) {
    String digits = Run.port(endpoint);
    return digits.matches("\\d{1,5}") ? Integer.parseInt(digits) : 0;
  }
}
