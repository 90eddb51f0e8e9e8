package dev.shunt.cli.diff;

import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.cli.io.Filter;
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
    rules.filter().requireMatches(List.of(first, second));
    Findings findings = new Findings();
    Cast cast = new Cast(first, second, rules.filter(), findings);
    try (Spool spool = new Spool()) {
      Run one = new Run(first, cast, rules, spool, progress);
      Run two = new Run(second, cast, rules, spool, progress);
      Map<Roles, Route> routes = new LinkedHashMap<>();
      Servers servers = new Servers(one.links, two.links);
      one.links.forEach(link -> routeOf(link, cast, servers, routes).first.add(link));
      two.links.forEach(link -> routeOf(link, cast, servers, routes).second.add(link));
      long done = 0;
      for (Route route : routes.values()) {
        route.compare(rules, spool, findings);
        progress.update(++done, routes.size());
      }
      return conclude(one, two, rules, findings, progress);
    }
  }

  public boolean isEqual() {
    return differences.isEmpty();
  }

  private static Comparison conclude(
      Run one, Run two, Rules rules, Findings findings, Progress progress) throws IOException {
    Filter filter = rules.filter();
    List<Difference> differences = new ArrayList<>(findings.differences);
    differences.removeIf(difference -> !isSelected(difference, filter));
    List<Link> first = one.links.stream().filter(link -> filter.selects(link.connection)).toList();
    // A label names a connection of the first run, whose match may be any of the second's.
    List<Link> byPort =
        two.links.stream().filter(link -> filter.selectsByPort(link.connection)).toList();
    List<Link> second = byPort.isEmpty() ? two.links : byPort;
    if (differences.isEmpty()) {
      requireEvidence(one, first, rules);
      requireEvidence(two, second, rules);
    }
    one.locate(places(differences, Difference::first), progress);
    two.locate(places(differences, Difference::second), progress);
    if (differences.stream()
        .anyMatch(
            each ->
                each.kind() == Difference.Kind.BYTES
                    && each.places().stream().anyMatch(Place::isInCredential))) {
      findings.notes.add("a difference lies in a credential, which is masked; --reveal shows it");
    }
    differences.sort(Comparator.comparingLong(Difference::time));
    if (rules.requiresRing()) {
      if (one.hasAdapter()) {
        requireRing(first, "first", differences);
      }
      if (two.hasAdapter() || !one.hasAdapter()) {
        requireRing(second, "second", differences);
      }
    }
    noteCircumstances(one.trace, findings);
    noteCircumstances(two.trace, findings);
    return new Comparison(
        List.copyOf(differences),
        List.copyOf(findings.notes),
        findings.ambiguous,
        totals(first),
        totals(second));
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
  private static void requireEvidence(Run run, List<Link> links, Rules rules) {
    if (links.isEmpty()) {
      throw new Trouble("cannot compare: the filters leave no connection in " + run.trace.name());
    }
    for (Link link : links) {
      for (Span span : link.whole().spans()) {
        if (!rules.ignoresContent() && !span.flow().isCovered()) {
          throw new Trouble(
              "cannot compare: "
                  + span.flow().socket.process().file()
                  + " has neither payload nor a digest for the last bytes of "
                  + link.connection.label()
                  + "; --ignore-content compares the rest");
        }
      }
    }
  }

  private static void requireRing(List<Link> links, String run, List<Difference> differences) {
    if (totals(links).ringBytes == 0) {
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

  private static boolean isSelected(Difference difference, Filter filter) {
    Place first = difference.first();
    Place second = difference.second();
    return difference.places().isEmpty()
        || (first != null && filter.selects(first.connection()))
        || (second != null && filter.selectsByPort(second.connection()));
  }

  private static List<Place> places(
      List<Difference> differences, Function<Difference, @Nullable Place> side) {
    return differences.stream().map(side).filter(Objects::nonNull).toList();
  }

  private static Route routeOf(Link link, Cast cast, Servers servers, Map<Roles, Route> routes) {
    return routes.computeIfAbsent(
        new Roles(roleOf(link.client, cast), roleOf(link.server, cast), servers.nameOf(link)),
        unused -> new Route());
  }

  private static Cast.@Nullable Role roleOf(@Nullable End end, Cast cast) {
    return end == null ? null : cast.roleOf(end.socket.process());
  }

  private static Totals totals(List<Link> links) {
    long bytes = 0;
    long ringBytes = 0;
    for (Link link : links) {
      TracedSocket socket = link.ends().get(0).socket;
      bytes += socket.sent().bytes() + socket.received().bytes();
      ringBytes += socket.sent().ringBytes() + socket.received().ringBytes();
    }
    return new Totals(links.size(), bytes, ringBytes);
  }
}
