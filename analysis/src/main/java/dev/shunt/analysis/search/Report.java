package dev.shunt.analysis.search;

import static dev.shunt.analysis.Plural.count;

import dev.shunt.analysis.explain.Explanation;
import dev.shunt.analysis.explain.Finding;
import dev.shunt.analysis.model.OwnCode;
import dev.shunt.core.text.Frames;
import dev.shunt.core.text.Text;
import java.util.ArrayList;
import java.util.List;

/** A verdict as text that is safe on a terminal. */
public final class Report {
  /** How a line should stand out. */
  public enum Tone {
    PLAIN,
    HEADING,
    GOOD,
    BAD
  }

  /** One line. */
  public record Line(Tone tone, String text) {}

  private static final int FAULTS_SHOWN = 3;
  private static final int FRAMES_SHOWN = 12;
  private static final int FINDINGS_SHOWN = 3;
  private static final int WAITS_SHOWN = 10;

  private final List<Line> lines = new ArrayList<>();
  private final String noun;

  /**
   * @param noun what was shaken, such as {@code command}
   */
  public Report(String noun) {
    this.noun = noun;
  }

  public static String untabbed(String line) {
    return line.replace("\t", "    ");
  }

  public static <T> List<T> last(int count, List<T> all) {
    return all.subList(Math.max(0, all.size() - count), all.size());
  }

  public List<Line> lines() {
    return List.copyOf(lines);
  }

  /** Without the tones. */
  public String text() {
    return String.join("\n", lines.stream().map(Line::text).toList());
  }

  public void addSurvival(Verdict verdict) {
    add(
        Tone.GOOD,
        ("No failure in " + count(verdict.runs().size(), "run"))
            + (" with " + count(verdict.faults(), "fault") + "."));
    if (verdict.unfinished() > 0) {
      line(count(verdict.unfinished(), "slow run") + " did not finish; a timeout allows longer.");
    }
  }

  /** What {@code explain} has found in runs that passed. */
  public void addRemarks(Verdict verdict) {
    for (Verdict.Remark remark : verdict.remarks()) {
      heading("Although " + remark.run() + " passed, its trace shows this:");
      add(remark.finding());
    }
  }

  /** All but the way to replay it. */
  public void add(Verdict.Bug bug) {
    addHeadline(bug.failure());
    if (bug.failure().schedule().hard()) {
      line("The run was: " + bug.failure().schedule().title() + ".");
    } else if (!bug.shrunk().minimal()) {
      line("Shrinking used up its runs; with more of them it may leave fewer.");
    } else if (!bug.shrunk().pinned()) {
      line("The failure did not follow single faults, so the replay uses rates and a seed.");
    }
    addEvidence(bug.failure());
  }

  /** A failure that could not be shrunk. */
  public void add(Outcome failure) {
    addHeadline(failure);
    addEvidence(failure);
  }

  private void addHeadline(Outcome failure) {
    gap();
    String faults = count(failure.survey().fired(), "fault");
    add(Tone.BAD, "The " + noun + " " + failure.verb() + " under " + faults + ".");
  }

  private void addEvidence(Outcome failure) {
    long fired = failure.survey().fired();
    if (fired > FAULTS_SHOWN) {
      line("These are the last " + FAULTS_SHOWN + ".");
    }
    Flaw flaw = failure.flaw();
    String blame = failure.inUntimedRead() ? "a read has no timeout: " : "";
    if (flaw != null && flaw.site() != null) {
      heading("At " + flaw.site().ownLine() + ", " + flaw.kind().meaning + ".");
      addStack(flaw.site(), flaw.kind() != Flaw.Kind.LEAK);
    }
    if (flaw != null && flaw.kind() == Flaw.Kind.SWALLOWED_TIMEOUT) {
      blame = "each timeout is followed by another read: ";
    }
    for (Fault fault : last(FAULTS_SHOWN, failure.faults())) {
      add(fault, blame);
    }
    add(failure.explanation());
    if (!failure.output().isEmpty()) {
      heading("The " + noun + "'s last output:");
      failure.output().forEach(line -> line("  | " + untabbed(line)));
    }
  }

  /** The line must be safe on a terminal already, as it is to be pasted. */
  public void addReplay(Verdict.Bug bug, String title, String line) {
    heading(
        (title + " (failed " + bug.failedReplays() + " of " + bug.replays() + " times")
            + (bug.failedReplays() < bug.replays() ? ", so timing matters too):" : "):"));
    lines.add(new Line(Tone.PLAIN, "  " + line));
  }

  public void heading(String text) {
    gap();
    add(Tone.HEADING, text);
  }

  public void line(String text) {
    add(Tone.PLAIN, text);
  }

  private void add(Fault fault, String blame) {
    Fault.Site site = fault.site();
    heading("At " + site.line() + ", " + blame + fault.meaning() + ".");
    line("  fault: " + fault.rule());
    addStack(site, true);
  }

  private void addStack(Fault.Site site, boolean namesThread) {
    line("  in " + site.process() + (namesThread ? ", thread \"" + site.thread() + "\":" : ":"));
    List<String> frames = telling(site.stack());
    int own = OwnCode.judgedBy(frames).in(frames).map(frames::indexOf).orElse(0);
    if (own < FRAMES_SHOWN) {
      addFrames(frames, FRAMES_SHOWN);
    } else {
      addFrames(frames.subList(0, own), FRAMES_SHOWN);
      addFrames(frames.subList(own, frames.size()), 1);
    }
  }

  private void addFrames(List<String> frames, int shown) {
    frames.stream().limit(shown).forEach(frame -> line("    at " + frame));
    if (frames.size() > shown) {
      line("    ... " + (frames.size() - shown) + " more");
    }
  }

  /** From the JDK's method that the application called, up to the test that JUnit invoked. */
  private static List<String> telling(List<String> stack) {
    int start = Math.max(0, Frames.own(stack) - 1);
    int end =
        (int) stack.stream().takeWhile(frame -> !frame.startsWith("org.junit.platform.")).count();
    while (end < stack.size() && end > start && Frames.isJdks(stack.get(end - 1))) {
      end--;
    }
    return stack.subList(start, end);
  }

  private void add(Explanation explanation) {
    for (Finding finding : explanation.findings().stream().limit(FINDINGS_SHOWN).toList()) {
      gap();
      add(finding);
    }
    if (explanation.findings().isEmpty() && !explanation.waits().isEmpty()) {
      heading("When it was stopped:");
      list(last(WAITS_SHOWN, explanation.waits()));
    }
  }

  private void add(Finding finding) {
    lines.add(new Line(Tone.HEADING, finding.kind().label() + ": " + finding.sentence()));
    list(finding.evidence());
  }

  private void list(List<String> printable) {
    printable.forEach(item -> lines.add(new Line(Tone.PLAIN, "  - " + item)));
  }

  private void gap() {
    if (!lines.isEmpty()) {
      line("");
    }
  }

  private void add(Tone tone, String text) {
    lines.add(new Line(tone, Text.printable(text)));
  }
}
