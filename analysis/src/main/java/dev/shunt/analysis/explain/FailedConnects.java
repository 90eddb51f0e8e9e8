package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.model.TracedSocket.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds endpoints that a process gave up on. A retry that succeeds is how programs start. */
final class FailedConnects {
  private record Target(TracedProcess process, String name) {}

  /** The failures since the last success. */
  private record Attempts(long count, long start, End end, Call connect) {
    Attempts then(Attempts later) {
      Attempts last = later.connect.time() > connect.time() ? later : this;
      return new Attempts(
          count + later.count, Math.min(start, later.start), last.end, last.connect);
    }
  }

  /** By port, since a name's addresses are tried in turn. */
  private final Map<Target, Long> lastSuccess = new HashMap<>();

  private final Map<Target, Attempts> failures = new LinkedHashMap<>();

  FailedConnects(Trace trace) {
    for (TracedConnection connection : trace.connections()) {
      TracedSocket client = connection.client();
      if (client != null && client.role() == Role.DIALLED) {
        lastSuccess.merge(portOf(client), client.connectedTime(), Math::max);
      }
    }
  }

  void note(Standstill now) {
    for (End end : now.ends) {
      Call connect = end.connect;
      if (connect != null
          && end.socket.role() == Role.UNCONNECTED
          && hasFailed(end, connect, now.moment)
          && lastSuccess.getOrDefault(portOf(end.socket), Long.MIN_VALUE) < connect.time()) {
        failures.merge(
            new Target(end.process(), end.socket.peer()),
            new Attempts(1, connect.time(), end, connect),
            Attempts::then);
      }
    }
  }

  void report(Standstill now, Findings findings) {
    failures.values().forEach(attempts -> report(attempts, now, findings));
  }

  private static Target portOf(TracedSocket socket) {
    return new Target(socket.process(), Run.port(socket.peer()));
  }

  private static boolean hasFailed(End end, Call connect, Moment moment) {
    long gaveUp = end.close != null ? end.close.time() : moment.time();
    return end.connectFailure != null
        || end.waitExpired
        || (end.process().ending().isComplete()
            && (gaveUp - connect.time() >= Moment.PATIENCE
                || (end.close == null && end.process().ending() == TracedProcess.Ending.KILLED)));
  }

  private static void report(Attempts last, Standstill now, Findings findings) {
    End end = last.end();
    Call failure = end.connectFailure;
    long start = last.start();
    List<String> evidence = new ArrayList<>();
    if (last.count() > 1) {
      evidence.add("it tried " + last.count() + " times, first at " + Words.seconds(start));
    }
    evidence.add(Words.did(failure != null ? failure : last.connect()));
    if (failure == null && end.close != null) {
      evidence.add(Words.did(end.close));
    }
    List<End> listeners = now.run.listenersFor(end);
    if (listeners.isEmpty()) {
      evidence.add("no traced process listened there");
    }
    for (End listener : listeners) {
      evidence.add(
          (listener.owner() + " listened there from " + Words.seconds(End.timeOf(listener.listen)))
              + (listener.close == null ? "" : " to " + Words.seconds(listener.close.time())));
    }
    evidence.add(Words.origin(end));
    String reason =
        failure == null ? "no answer came" : failure.error().replaceFirst("^[\\w.$]+: ", "");
    findings.add(
        Finding.Kind.FAILED_CONNECT,
        end.owner() + " could not connect to " + end.socket.peer() + ": " + reason + ".",
        evidence,
        start,
        List.of());
  }
}
