package dev.shunt.analysis.diff;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Matches the processes of two runs. Namesakes share a role, and their connections tell them apart.
 */
final class Cast {
  /** What some processes of each run have in common. It is known by its identity. */
  static final class Role {
    final long payloadLimit;

    Role(long payloadLimit) {
      this.payloadLimit = payloadLimit;
    }
  }

  private final Map<TracedProcess, Role> roles = new HashMap<>();
  private final Scope scope;
  private final Findings findings;

  Cast(Trace first, Trace second, Scope scope, Findings findings) {
    this.scope = scope;
    this.findings = findings;
    Map<String, List<TracedProcess>> firstLeft = byName(first);
    Map<String, List<TracedProcess>> secondLeft = byName(second);
    for (String name : List.copyOf(firstLeft.keySet())) {
      List<TracedProcess> namesakes = secondLeft.remove(name);
      if (namesakes != null) {
        join(Objects.requireNonNull(firstLeft.remove(name)), namesakes);
      }
    }
    List<List<TracedProcess>> others = new ArrayList<>(talkers(secondLeft));
    for (List<TracedProcess> mine : talkers(firstLeft)) {
      List<TracedProcess> nearest =
          others.stream()
              .filter(theirs -> serves(theirs) == serves(mine))
              .min(Comparator.comparingDouble(theirs -> distance(mine, theirs)))
              .orElse(null);
      if (nearest == null) {
        reportLone(mine, "first");
      } else {
        others.remove(nearest);
        join(mine, nearest);
      }
    }
    others.forEach(theirs -> reportLone(theirs, "second"));
  }

  /** Null for a process that is not compared. */
  @Nullable Role roleOf(TracedProcess process) {
    return roles.get(process);
  }

  private void join(List<TracedProcess> mine, List<TracedProcess> theirs) {
    List<TracedProcess> all = Stream.concat(mine.stream(), theirs.stream()).toList();
    if (all.stream().noneMatch(scope::selects)) {
      return;
    }
    Role role = new Role(all.stream().mapToLong(TracedProcess::payloadLimit).min().orElseThrow());
    all.forEach(process -> roles.put(process, role));
    String name = mine.get(0).name();
    if (all.stream().anyMatch(Cast::hasPlaintext)
        && all.stream().anyMatch(process -> !process.property("plaintext").equals("true"))) {
      throw new Trouble(
          "cannot compare: " + name + " was recorded with plaintext=true in one run only");
    }
    if (!name.equals(theirs.get(0).name())) {
      findings.noteAmbiguity(
          name + " of the first run is taken to be " + theirs.get(0).name() + " of the second");
    }
    long inFirst = mine.stream().filter(Cast::talks).count();
    long inSecond = theirs.stream().filter(Cast::talks).count();
    if (inFirst > 1 || inSecond > 1) {
      findings.noteAmbiguity(
          "the processes named "
              + name
              + " ("
              + inFirst
              + " in the first run, "
              + inSecond
              + " in the second) were compared as one; name= tells them apart");
    }
  }

  private void reportLone(List<TracedProcess> namesakes, String run) {
    if (namesakes.stream()
        .anyMatch(
            process ->
                scope.selects(process) && connections(process).anyMatch(scope::selectsByPort))) {
      findings.differences.add(
          Difference.ofRun(
              Difference.Kind.PROCESS,
              "only the " + run + " run has the process " + namesakes.get(0).name()));
    }
  }

  private static Map<String, List<TracedProcess>> byName(Trace trace) {
    return trace.processes().stream()
        .collect(Collectors.groupingBy(TracedProcess::name, TreeMap::new, Collectors.toList()));
  }

  private static List<List<TracedProcess>> talkers(Map<String, List<TracedProcess>> byName) {
    return byName.values().stream()
        .filter(namesakes -> namesakes.stream().anyMatch(Cast::talks))
        .toList();
  }

  private static boolean hasPlaintext(TracedProcess process) {
    return process.sockets().stream().anyMatch(TracedSocket::hasPlaintext);
  }

  private static boolean talks(TracedProcess process) {
    return connections(process).findAny().isPresent();
  }

  private static Stream<TracedConnection> connections(TracedProcess process) {
    return process.sockets().stream().map(TracedSocket::connection).filter(Objects::nonNull);
  }

  private static boolean serves(List<TracedProcess> namesakes) {
    return sum(namesakes, socket -> socket.role() == TracedSocket.Role.ACCEPTED ? 1 : 0) > 0;
  }

  private static double distance(List<TracedProcess> mine, List<TracedProcess> theirs) {
    List<ToLongFunction<TracedSocket>> measures =
        List.of(socket -> socket.sent().bytes(), socket -> socket.received().bytes());
    return measures.stream()
        .mapToDouble(
            measure ->
                Math.abs(Math.log((sum(mine, measure) + 1.0) / (sum(theirs, measure) + 1.0))))
        .sum();
  }

  private static long sum(List<TracedProcess> namesakes, ToLongFunction<TracedSocket> measure) {
    return namesakes.stream()
        .flatMap(process -> process.sockets().stream())
        .mapToLong(measure)
        .sum();
  }
}
