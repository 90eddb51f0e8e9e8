package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds endpoints that a process gave up on. A retry that succeeds is how programs start. */
final class FailedConnects {
  private record Target(TracedProcess process, String name) {}

  private record Attempt(End end, Call connect) {}

  private FailedConnects() {}

  static void find(Standstill now, Findings findings) {
    // By port, since a name's addresses are tried in turn.
    Map<Target, Long> lastSuccess = new HashMap<>();
    for (End end : now.run.ends()) {
      if (end.socket.role() == Role.DIALLED) {
        lastSuccess.merge(portOf(end), end.socket.connectedTime(), Math::max);
      }
    }
    Map<Target, List<Attempt>> failures = new LinkedHashMap<>();
    for (End end : now.run.ends()) {
      Call connect = end.connect;
      if (connect != null
          && end.socket.role() == Role.UNCONNECTED
          && hasFailed(end, connect, now.moment)
          && lastSuccess.getOrDefault(portOf(end), Long.MIN_VALUE) < connect.time()) {
        failures
            .computeIfAbsent(new Target(end.process(), end.socket.peer()), t -> new ArrayList<>())
            .add(new Attempt(end, connect));
      }
    }
    failures.values().forEach(attempts -> report(attempts, now, findings));
  }

  private static Target portOf(End end) {
    return new Target(end.process(), Run.port(end.socket.peer()));
  }

  private static boolean hasFailed(End end, Call connect, Moment moment) {
    long gaveUp = end.close != null ? end.close.time() : moment.time();
    return end.connectFailure != null
        || end.waitExpired
        || (end.process().ending().isComplete()
            && (gaveUp - connect.time() >= Moment.PATIENCE
                || (end.close == null && end.process().ending() == TracedProcess.Ending.KILLED)));
  }

  private static void report(List<Attempt> attempts, Standstill now, Findings findings) {
    Attempt last = attempts.get(attempts.size() - 1);
    End end = last.end();
    Call failure = end.connectFailure;
    long start = attempts.get(0).connect().time();
    List<String> evidence = new ArrayList<>();
    if (attempts.size() > 1) {
      evidence.add("it tried " + attempts.size() + " times, first at " + Words.seconds(start));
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
