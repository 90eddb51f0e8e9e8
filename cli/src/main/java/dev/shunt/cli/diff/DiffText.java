package dev.shunt.cli.diff;

import dev.shunt.analysis.Payload;
import dev.shunt.analysis.diff.Comparison;
import dev.shunt.analysis.diff.Difference;
import dev.shunt.analysis.diff.Place;
import dev.shunt.analysis.diff.Rules;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.io.Terminal.Style;
import dev.shunt.core.format.RecordText;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A comparison, for people. */
final class DiffText {
  private static final String INDENT = " ".repeat(10);

  private final Terminal terminal;
  private final Rules rules;

  DiffText(Terminal terminal, Rules rules) {
    this.terminal = terminal;
    this.rules = rules;
  }

  void print(Comparison comparison, List<Difference> listed) throws IOException {
    for (Difference difference : listed) {
      terminal.line(terminal.styled(Style.BOLD, Escape.text(difference.sentence())));
      print("first", difference.first(), difference.kind());
      print("second", difference.second(), difference.kind());
      if (difference.ambiguous()) {
        terminal.line("  This match is ambiguous: another one fits as well.");
      }
      terminal.line("");
    }
    for (String note : comparison.notes()) {
      terminal.line(terminal.styled(Style.YELLOW, "note: ") + Escape.text(note));
    }
    int count = comparison.differences().size();
    if (comparison.isEqual()) {
      terminal.line(
          terminal.styled(Style.GREEN, "equal")
              + (rules.lens().ignoresContent() ? " in lengths and endings" : "")
              + ": first run "
              + describe(comparison.first())
              + "; second run "
              + describe(comparison.second()));
    } else {
      terminal.line(
          terminal.styled(Style.RED, "different")
              + ": "
              + count
              + (count == 1 ? " difference" : " differences, earliest first")
              + (count > listed.size() ? "; --limit lists more" : ""));
    }
  }

  private void print(String run, @Nullable Place place, Difference.Kind kind) throws IOException {
    if (place == null) {
      return;
    }
    TracedProcess process = place.socket().process();
    TraceRecord call = place.call();
    String who =
        call == null
            ? process.label() + ": no such call"
            : process.label() + " (" + process.threadName(call.thread) + ") " + describe(call);
    terminal.line(
        String.format(
            Locale.ROOT,
            "  %-7s %s at %.6f s, %s",
            run,
            place.connection().label(),
            place.time() / 1e9,
            Escape.text(who)));
    byte[] before = place.bytesBefore();
    byte[] from = place.bytesFrom();
    if (kind != Difference.Kind.ENDING
        && kind != Difference.Kind.BLOCK
        && before.length + from.length > 0) {
      String lead = "\"" + Payload.escaped(before);
      terminal.line(INDENT + lead + terminal.styled(Style.RED, Payload.escaped(from)) + "\"");
      terminal.line(INDENT + " ".repeat(lead.length()) + "^");
    }
  }

  static String describe(TraceRecord call) {
    return RecordText.describe(call) + (call.phase == Phase.ENTER ? ", which never returned" : "");
  }

  private static String describe(Comparison.Totals totals) {
    return totals.connections()
        + (totals.connections() == 1 ? " connection, " : " connections, ")
        + totals.bytes()
        + " bytes, "
        + totals.ringBytes()
        + " on the ring";
  }
}
