package dev.shunt.analysis.diff;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Whether two runs said the same things.
 *
 * @param differences earliest first, so the first is the point where the runs part
 * @param notes raw sentences on what was assumed or left out
 * @param ambiguous whether some match was a guess, or looser than connection to connection
 */
public record Comparison(
    List<Difference> differences,
    List<String> notes,
    boolean ambiguous,
    Totals first,
    Totals second) {
  /** What was compared of one run. */
  public record Totals(long connections, long bytes, long ringBytes) {}

  private record Roles(
      Cast.@Nullable Role client, Cast.@Nullable Role server, String untracedServer) {}

  /** Throws {@link Trouble} if the traces cannot tell: one is incomplete, or has no connection. */
  public static Comparison of(Trace first, Trace second, Rules rules, Progress progress)
      throws IOException {
    requireComparable(first);
    requireComparable(second);
    rules.requireMatches(List.of(first, second));
    Findings findings = new Findings();
    Cast cast = new Cast(first, second, rules.scope(), findings);
    Run one = new Run(first, cast, rules, progress);
    Run two = new Run(second, cast, rules, progress);
    List<Print> mine = one.prints();
    List<Print> theirs = two.prints();
    Map<Roles, Route> routes = new LinkedHashMap<>();
    Servers servers = new Servers(mine, theirs);
    mine.forEach(print -> routeOf(print.connection(), cast, servers, routes).first.all.add(print));
    theirs.forEach(
        print -> routeOf(print.connection(), cast, servers, routes).second.all.add(print));
    List<Route> unequal = new ArrayList<>(routes.values());
    unequal.removeIf(route -> !route.setAsideEquals());
    ByConnections.compare(
        ByRequests.compare(unequal, one, two, rules, findings),
        one,
        two,
        difference -> isSelected(difference, rules.scope()),
        findings);
    return conclude(one, mine, two, theirs, rules, findings);
  }

  public boolean isEqual() {
    return differences.isEmpty();
  }

  private static Comparison conclude(
      Run one, List<Print> mine, Run two, List<Print> theirs, Rules rules, Findings findings)
      throws IOException {
    Scope scope = rules.scope();
    List<Difference> differences = new ArrayList<>(findings.differences);
    differences.removeIf(difference -> !isSelected(difference, scope));
    List<Print> first = mine.stream().filter(print -> scope.selects(print.connection())).toList();
    // A label names a connection of the first run, whose match may be any of the second's.
    List<Print> byPort =
        theirs.stream().filter(print -> scope.selectsByPort(print.connection())).toList();
    List<Print> second = byPort.isEmpty() ? theirs : byPort;
    if (differences.isEmpty()) {
      requireEvidence(one, first);
      requireEvidence(two, second);
    }
    one.locate(places(differences, Difference::first));
    two.locate(places(differences, Difference::second));
    if (differences.stream()
        .anyMatch(
            each ->
                each.kind() == Difference.Kind.BYTES
                    && each.places().stream().anyMatch(Place::isInCredential))) {
      findings.notes.add("a difference lies in a credential, which is masked; --reveal shows it");
    }
    if (differences.stream()
        .flatMap(each -> each.places().stream())
        .anyMatch(place -> place.socket().isOpaque())) {
      findings.notes.add(
          "a difference lies in TLS, whose bytes differ in every run; record with plaintext=true, or give --ignore-content-for tls");
    }
    differences.sort(Comparator.comparingLong(Difference::time));
    if (rules.requiresRing()) {
      if (one.hasAdapter()) {
        requireRing(totals(one, first), "first", differences);
      }
      if (two.hasAdapter() || !one.hasAdapter()) {
        requireRing(totals(two, second), "second", differences);
      }
    }
    noteCircumstances(one.trace, findings);
    noteCircumstances(two.trace, findings);
    return new Comparison(
        List.copyOf(differences),
        List.copyOf(findings.notes),
        findings.ambiguous,
        totals(one, first),
        totals(two, second));
  }

  private static void requireComparable(Trace trace) {
    if (!trace.gaps().isEmpty()) {
      throw new Trouble("cannot compare: " + trace.gaps().get(0));
    }
    if (trace.processes().stream().anyMatch(TracedProcess::hasRolled)) {
      throw new Trouble("cannot compare: " + trace.name() + " has rolled, and lacks its start");
    }
    if (trace.connections().isEmpty()) {
      throw new Trouble("cannot compare: " + trace.name() + " holds no connection");
    }
  }

  /** Finding no difference means "equal" only if every byte was looked at. */
  private static void requireEvidence(Run run, List<Print> prints) {
    if (prints.isEmpty()) {
      throw new Trouble("cannot compare: the filters leave no connection in " + run.trace.name());
    }
    for (Print print : prints) {
      if (print.uncovered() != null) {
        throw new Trouble(
            "cannot compare: "
                + print.uncovered().process().file()
                + " has neither payload nor a digest for the last bytes of "
                + print.connection().label()
                + "; --ignore-content compares the rest");
      }
    }
  }

  private static void requireRing(Totals totals, String run, List<Difference> differences) {
    if (totals.ringBytes == 0) {
      differences.add(Difference.ofRun(Difference.Kind.RING, "the " + run + " run never left TCP"));
    }
  }

  private static void noteCircumstances(Trace trace, Findings findings) {
    for (TracedProcess process : trace.processes()) {
      if (process.ending() == TracedProcess.Ending.RUNNING) {
        findings.notes.add(
            process.file() + " is still being written, and was compared as far as it goes");
      }
      if (process.wasAttached()) {
        findings.notes.add(process.file() + " began with an attach; offsets count from then");
      }
    }
  }

  private static boolean isSelected(Difference difference, Scope scope) {
    Place first = difference.first();
    Place second = difference.second();
    return difference.places().isEmpty()
        || (first != null && scope.selects(first.connection()))
        || (second != null && scope.selectsByPort(second.connection()));
  }

  private static List<Place> places(
      List<Difference> differences, Function<Difference, @Nullable Place> side) {
    return differences.stream().map(side).filter(Objects::nonNull).toList();
  }

  private static Route routeOf(
      TracedConnection connection, Cast cast, Servers servers, Map<Roles, Route> routes) {
    return routes.computeIfAbsent(
        new Roles(
            roleOf(connection.client(), cast),
            roleOf(connection.server(), cast),
            servers.nameOf(connection)),
        unused -> new Route());
  }

  private static Cast.@Nullable Role roleOf(@Nullable TracedSocket end, Cast cast) {
    return end == null ? null : cast.roleOf(end.process());
  }

  private static Totals totals(Run run, List<Print> prints) {
    long bytes = 0;
    long ringBytes = 0;
    for (Print print : prints) {
      TracedSocket client = print.connection().client();
      TracedSocket socket =
          Objects.requireNonNull(run.compares(client) ? client : print.connection().server());
      bytes += socket.sent().bytes() + socket.received().bytes();
      ringBytes += socket.sent().ringBytes() + socket.received().ringBytes();
    }
    return new Totals(prints.size(), bytes, ringBytes);
  }
}
