package dev.shunt.cli.show;

import dev.shunt.analysis.Payload;
import dev.shunt.analysis.Plural;
import dev.shunt.analysis.exchange.Durations;
import dev.shunt.analysis.exchange.Exchange;
import dev.shunt.analysis.exchange.Timed;
import dev.shunt.analysis.exchange.Timing;
import dev.shunt.analysis.explain.Words;
import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.io.Terminal.Style;
import java.io.IOException;
import java.util.Locale;

/** Where the time went, for people. */
final class PeerText {
  private PeerText() {}

  static void print(Terminal terminal, Timing timing) throws IOException {
    Durations all = timing.durations();
    terminal.line("");
    terminal.line(
        terminal.styled(Style.BOLD, Escape.text(timing.peer().label()))
            + (": " + Plural.count(all.count(), "exchange"))
            + (", " + Words.span(all.total()) + " in all")
            + (", median " + Words.span(all.median()))
            + (", 99th percentile " + Words.span(all.at(99)))
            + (timing.unfinished() == 0 ? "" : "; " + timing.unfinished() + " unfinished"));
    for (Timed timed : timing.slowest()) {
      Exchange slow = timed.exchange();
      terminal.line(
          String.format(
              Locale.ROOT,
              "  %8s at %.6f on %s (%s) %s%s",
              Words.span(timed.nanos()),
              slow.askedTime() / 1e9,
              slow.connection().label(),
              Escape.text(timing.peer().process().threadName(slow.thread())),
              request(slow),
              timed.finished() ? "" : slow.isAnswered() ? " [still reading]" : " [unanswered]"));
      if (slow.line().isPresent()) {
        terminal.line(
            terminal.styled(Style.DIM, "           at " + Escape.text(slow.line().get())));
      }
    }
  }

  private static String request(Exchange exchange) {
    if (exchange.calls() == 0 && exchange.bytes() == 0) {
      return "a request that is not on record";
    }
    byte[] head = exchange.head();
    return head.length == 0
        ? Plural.count(exchange.bytes(), "byte")
        : Payload.quoted(head, exchange.bytes());
  }
}
