package dev.shunt.cli.report;

import dev.shunt.analysis.explain.Explanation;
import dev.shunt.analysis.explain.Finding;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Terminal;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the page shows of one trace. */
record Run(
    String path,
    String start,
    long duration,
    List<String> warnings,
    List<Remark> findings,
    int findingCount,
    List<String> unseen,
    List<Parties.Party> parties,
    Traffic traffic,
    Waits waits,
    Sequence sequence,
    Excerpt.Focus focus) {
  private static final int MAX_FINDINGS = 100;

  record Remark(
      String kind,
      String sentence,
      List<String> evidence,
      List<Integer> connections,
      Waits.@Nullable Point request) {
    static Remark of(Finding finding) {
      return new Remark(
          finding.kind().label(),
          finding.sentence(),
          finding.evidence(),
          finding.connections().stream().map(TracedConnection::number).toList(),
          finding.request() == null ? null : Waits.Point.of(finding.request()));
    }
  }

  static Run of(Trace trace, Excerpt.Focus focus, Terminal terminal) throws IOException {
    Explanation explanation =
        Explanation.of(trace, terminal.progress("explaining " + trace.name()));
    List<Remark> remarks =
        explanation.findings().stream().limit(MAX_FINDINGS).map(Remark::of).toList();
    Parties parties = new Parties(trace);
    Traffic traffic = Traffic.of(trace, parties);
    Waits waits = Waits.of(trace, terminal.progress("timing " + trace.name()));
    Sequence sequence =
        Sequence.of(
            trace,
            parties,
            new Excerpt<>(
                focus,
                Stream.concat(
                        waits.points(),
                        remarks.stream().map(Remark::request).filter(Objects::nonNull))
                    .map(Waits.Point::mark)
                    .toList()),
            terminal.progress("drawing " + trace.name()));
    return new Run(
        Escape.text(trace.name()),
        trace.start().truncatedTo(ChronoUnit.SECONDS).toString(),
        trace.lastTime(),
        trace.gaps().stream().map(Escape::text).toList(),
        remarks,
        explanation.findings().size(),
        explanation.unseen(),
        parties.all(),
        traffic,
        waits,
        sequence,
        focus);
  }
}
