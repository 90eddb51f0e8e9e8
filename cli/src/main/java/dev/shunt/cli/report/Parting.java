package dev.shunt.cli.report;

import dev.shunt.analysis.Payload;
import dev.shunt.analysis.Trouble;
import dev.shunt.analysis.diff.Comparison;
import dev.shunt.analysis.diff.Difference;
import dev.shunt.analysis.diff.Place;
import dev.shunt.analysis.diff.Rules;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.cli.io.Escape;
import dev.shunt.core.format.RecordText;
import dev.shunt.core.format.TraceRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The first difference between two runs.
 *
 * @param sides one for each run if they differ, else none
 */
record Parting(Verdict verdict, String headline, List<Side> sides, List<String> remarks) {
  private static final int MAX_REMARKS = 10;

  enum Verdict {
    EQUAL,
    DIFFERENT,
    UNKNOWN
  }

  /** The payload up to the difference and from it on, and the call that moved it. */
  record Side(String before, String after, String call, Excerpt.Focus focus) {}

  static Parting of(Trace first, Trace second, Rules rules, Progress progress) throws IOException {
    Comparison comparison;
    try {
      comparison = Comparison.of(first, second, rules, progress);
    } catch (Trouble cannotTell) {
      String cause = Objects.requireNonNull(cannotTell.getMessage());
      return new Parting(Verdict.UNKNOWN, Escape.text(cause), List.of(), List.of());
    }
    List<String> remarks =
        new ArrayList<>(comparison.notes().stream().limit(MAX_REMARKS).map(Escape::text).toList());
    if (comparison.isEqual()) {
      String extent =
          rules.lens().ignoresContent() ? "Only lengths and endings were compared." : "";
      return new Parting(Verdict.EQUAL, extent, List.of(), remarks);
    }
    Difference earliest = comparison.differences().get(0);
    if (earliest.ambiguous()) {
      remarks.add("This match is ambiguous: another one fits as well.");
    }
    if (comparison.differences().size() > 1) {
      remarks.add("shunt diff lists all " + comparison.differences().size() + " differences.");
    }
    boolean showsBytes =
        earliest.kind() != Difference.Kind.ENDING && earliest.kind() != Difference.Kind.BLOCK;
    return new Parting(
        Verdict.DIFFERENT,
        Escape.text(earliest.sentence()),
        List.of(side(earliest.first(), showsBytes), side(earliest.second(), showsBytes)),
        remarks);
  }

  Excerpt.Focus focus(int run) {
    return sides.isEmpty() ? Excerpt.Focus.NONE : sides.get(run).focus();
  }

  private static Side side(@Nullable Place place, boolean showsBytes) {
    if (place == null) {
      return new Side("", "", "nothing like it in this run", Excerpt.Focus.NONE);
    }
    TracedProcess process = place.socket().process();
    TraceRecord call = place.call();
    String what =
        call == null
            ? ": no such call"
            : " (" + process.threadName(call.thread) + ") " + RecordText.describe(call);
    return new Side(
        showsBytes ? escaped(place.bytesBefore()) : "",
        showsBytes ? escaped(place.bytesFrom()) : "",
        Escape.text(place.connection().label() + ", " + process.label() + what),
        new Excerpt.Focus(place.connection().number(), place.time()));
  }

  private static String escaped(byte[] bytes) {
    return Payload.escaped(bytes);
  }
}
