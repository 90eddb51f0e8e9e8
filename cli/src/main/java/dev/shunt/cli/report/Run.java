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

/** All that the page shows of one trace. */
record Run(
    String path,
    String start,
    long duration,
    List<String> warnings,
    List<Remark> findings,
    int findingCount,
    List<Parties.Party> parties,
    Traffic traffic,
    Waits waits,
    Sequence sequence,
    Excerpt.Focus focus) {
  private static final int MAX_FINDINGS = 100;

  record Remark(String kind, String sentence, List<String> evidence, List<Integer> connections) {
    static Remark of(Finding finding) {
      return new Remark(
          finding.kind().label(),
          finding.sentence(),
          finding.evidence(),
          finding.connections().stream().map(TracedConnection::number).toList());
    }
  }

  static Run of(Trace trace, Excerpt.Focus focus, Terminal terminal) throws IOException {
    List<Finding> findings =
        Explanation.of(trace, terminal.progress("explaining " + trace.name())).findings();
    Parties parties = new Parties(trace);
    Traffic traffic = Traffic.of(trace, parties);
    Waits waits = Waits.of(trace, terminal.progress("timing " + trace.name()));
    Sequence sequence =
        Sequence.of(
            trace,
            parties,
            new Excerpt<>(focus, waits.marks()),
            terminal.progress("drawing " + trace.name()));
    return new Run(
        Escape.text(trace.name()),
        trace.start().truncatedTo(ChronoUnit.SECONDS).toString(),
        trace.lastTime(),
        trace.gaps().stream().map(Escape::text).toList(),
        findings.stream().limit(MAX_FINDINGS).map(Remark::of).toList(),
        findings.size(),
        parties.all(),
        traffic,
        waits,
        sequence,
        focus);
  }
}
