package dev.shunt.cli.shake;

import static dev.shunt.cli.io.Plural.count;

import dev.shunt.cli.explain.Explanation;
import dev.shunt.cli.explain.Finding;
import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.io.Terminal.Style;
import java.io.IOException;
import java.util.List;

/** A verdict as text. */
final class Report {
  private static final int FAULTS_SHOWN = 3;
  private static final int FRAMES_SHOWN = 12;
  private static final int FINDINGS_SHOWN = 3;
  private static final int WAITS_SHOWN = 10;

  private final Terminal terminal;

  Report(Terminal terminal) {
    this.terminal = terminal;
  }

  static String untabbed(String line) {
    return line.replace("\t", "    ");
  }

  static <T> List<T> last(int count, List<T> all) {
    return all.subList(Math.max(0, all.size() - count), all.size());
  }

  void printSurvival(Verdict verdict) throws IOException {
    terminal.line(
        terminal.styled(Style.GREEN, "No failure")
            + (" in " + count(verdict.runs().size(), "run"))
            + (" with " + count(verdict.faults(), "fault") + "."));
    if (verdict.unfinished() > 0) {
      terminal.line(
          count(verdict.unfinished(), "slow run") + " did not finish; --timeout allows longer.");
    }
  }

  void print(Verdict.Bug bug, String replay) throws IOException {
    Outcome failure = bug.failure();
    long fired = failure.survey().fired();
    terminal.line(
        terminal.styled(
            Style.RED, "The command " + failure.verb() + " under " + count(fired, "fault") + "."));
    if (!bug.shrunk().minimal()) {
      terminal.line("Shrinking used up its runs; a higher --shrink-runs may leave fewer.");
    } else if (!bug.shrunk().pinned()) {
      terminal.line(
          "The failure did not follow single faults, so the replay uses rates and a seed.");
    }
    if (fired > FAULTS_SHOWN) {
      terminal.line("These are the last " + FAULTS_SHOWN + ".");
    }
    for (Fault fault : last(FAULTS_SHOWN, failure.faults())) {
      print(fault);
    }
    print(failure.explanation());
    if (!failure.output().isEmpty()) {
      heading("The command's last output:");
      for (String line : failure.output()) {
        terminal.line("  | " + Escape.text(untabbed(line)));
      }
    }
    heading(
        ("Replay (failed " + bug.failedReplays() + " of " + bug.replays() + " times")
            + (bug.failedReplays() < bug.replays() ? ", so timing matters too):" : "):"));
    terminal.line("  " + replay);
  }

  private void print(Fault fault) throws IOException {
    Fault.Site site = fault.site();
    heading(Escape.text("At " + site.line() + ", " + fault.meaning() + "."));
    terminal.line(Escape.text("  fault: " + fault.rule()));
    terminal.line(Escape.text("  in " + site.process() + ", thread \"" + site.thread() + "\":"));
    // Of the JDK's frames, only the method that the application called tells anything.
    List<String> frames =
        site.stack().subList(Math.max(0, Names.ownFrame(site.stack()) - 1), site.stack().size());
    for (String frame : frames.stream().limit(FRAMES_SHOWN).toList()) {
      terminal.line("    at " + Escape.text(frame));
    }
    if (frames.size() > FRAMES_SHOWN) {
      terminal.line("    ... " + (frames.size() - FRAMES_SHOWN) + " more");
    }
  }

  private void print(Explanation explanation) throws IOException {
    for (Finding finding : explanation.findings().stream().limit(FINDINGS_SHOWN).toList()) {
      heading(finding.kind().label() + ": " + finding.sentence());
      list(finding.evidence());
    }
    if (explanation.findings().isEmpty() && !explanation.waits().isEmpty()) {
      heading("When it was stopped:");
      list(last(WAITS_SHOWN, explanation.waits()));
    }
  }

  private void list(List<String> lines) throws IOException {
    for (String line : lines) {
      terminal.line("  - " + line);
    }
  }

  private void heading(String text) throws IOException {
    terminal.line("");
    terminal.line(terminal.styled(Style.BOLD, text));
  }
}
