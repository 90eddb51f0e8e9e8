package dev.shunt.cli.shake;

import dev.shunt.analysis.search.Report;
import dev.shunt.analysis.search.Verdict;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.io.Terminal.Style;
import java.io.IOException;
import java.util.List;

/** A verdict on the terminal. */
final class TextReport {
  private final Terminal terminal;

  TextReport(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Each bug has its replay line. With one bug, that is the last line. */
  void print(Verdict verdict, List<String> replays) throws IOException {
    Report report = new Report("command");
    List<Verdict.Bug> bugs = verdict.bugs();
    if (bugs.isEmpty()) {
      report.addSurvival(verdict);
      report.addRemarks(verdict);
    }
    for (int i = 0; i < bugs.size(); i++) {
      report.add(bugs.get(i));
      if (i == bugs.size() - 1) {
        report.addRemarks(verdict);
      }
      report.heading("To look past it, add " + skip(bugs.get(i)) + ".");
      report.addReplay(bugs.get(i), "Replay", replays.get(i));
    }
    if (bugs.size() > 1) {
      report.heading(bugs.size() + " distinct failures:");
      for (Verdict.Bug bug : bugs) {
        report.line("  - " + bug.place() + ": " + bug.failure().verb());
      }
    }
    for (Report.Line line : report.lines()) {
      terminal.line(
          switch (line.tone()) {
            case PLAIN -> line.text();
            case HEADING -> terminal.styled(Style.BOLD, line.text());
            case GOOD -> terminal.styled(Style.GREEN, line.text());
            case BAD -> terminal.styled(Style.RED, line.text());
          });
    }
  }

  private static String skip(Verdict.Bug bug) {
    return "--skip " + Replay.quote(bug.place());
  }
}
