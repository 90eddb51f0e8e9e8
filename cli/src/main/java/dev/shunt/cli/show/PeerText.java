package dev.shunt.cli.show;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.explain.Words;
import dev.shunt.analysis.request.Durations;
import dev.shunt.analysis.request.Request;
import dev.shunt.analysis.request.Shape;
import dev.shunt.analysis.request.Timing;
import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.io.Terminal.Style;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Where the time went, for people. */
final class PeerText {
  private static final int SHAPES_SHOWN = 10;
  private static final int ERRANDS_SHOWN = 5;

  private PeerText() {}

  static void print(Terminal terminal, Timing timing) throws IOException {
    Durations all = timing.durations();
    terminal.line("");
    terminal.line(
        terminal.styled(Style.BOLD, Escape.text(timing.peer().label()))
            + (": " + Plural.count(all.count(), "request"))
            + (", " + Words.span(all.total()) + " in all")
            + (", median " + Words.span(all.median()))
            + (", 99th percentile " + Words.span(all.at(99)))
            + (timing.unfinished() == 0 ? "" : "; " + timing.unfinished() + " unfinished"));
    List<Shape> shapes = timing.shapes();
    terminal.line(terminal.styled(Style.DIM, row("count", "in all", "median", "99th", "request")));
    for (Shape shape : shapes.subList(0, Math.min(SHAPES_SHOWN, shapes.size()))) {
      print(terminal, shape);
    }
    if (shapes.size() > SHAPES_SHOWN) {
      terminal.line(
          row(
              "",
              "",
              "",
              "",
              "and " + (shapes.size() - SHAPES_SHOWN) + " more shapes, which --json shows"));
    }
    terminal.line(terminal.styled(Style.DIM, "  the slowest:"));
    for (Request slow : timing.slowest()) {
      terminal.line(
          String.format(
              Locale.ROOT,
              "  %8s at %.6f on %s (%s) %s%s",
              Words.span(slow.nanos()),
              slow.askedTime() / 1e9,
              slow.connection().label(),
              Escape.text(timing.peer().process().threadName(slow.thread())),
              Escape.text(slow.quotedName()),
              outcome(slow)));
      if (slow.line().isPresent()) {
        terminal.line(
            terminal.styled(Style.DIM, "           at " + Escape.text(slow.line().get())));
      }
    }
  }

  private static void print(Terminal terminal, Shape shape) throws IOException {
    Durations all = shape.durations();
    terminal.line(
        row(
            String.format(Locale.ROOT, "%,d", all.count()),
            Words.span(all.total()),
            Words.span(all.median()),
            Words.span(all.at(99)),
            Escape.text(shape.name())
                + (shape.failed() == 0 ? "" : " [" + shape.failed() + " failed]")));
    for (Map.Entry<Shape, Shape.Errand> errand :
        shape.errands().stream().limit(ERRANDS_SHOWN).toList()) {
      Shape caused = errand.getKey();
      terminal.line(
          row(
              "",
              "",
              "",
              "",
              "  caused "
                  + Plural.count(errand.getValue().count(), "request")
                  + " to "
                  + Escape.text(caused.peer().endpoint())
                  + ", "
                  + Words.span(errand.getValue().nanos())
                  + " in all: "
                  + Escape.text(caused.name())));
    }
  }

  private static String outcome(Request request) {
    if (!request.status().isEmpty()) {
      return " [" + Escape.text(request.status()) + "]";
    }
    return request.isFinished() ? "" : request.isAnswered() ? " [still reading]" : " [unanswered]";
  }

  private static String row(String count, String total, String median, String p99, String name) {
    return String.format(Locale.ROOT, "  %8s %8s %8s %8s  %s", count, total, median, p99, name);
  }
}
