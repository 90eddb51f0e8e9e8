package dev.shunt.cli.show;

import dev.shunt.analysis.Payload;
import dev.shunt.analysis.Plural;
import dev.shunt.analysis.exchange.Exchange;
import dev.shunt.analysis.exchange.Peer;
import dev.shunt.analysis.explain.Words;
import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.io.Terminal.Style;
import java.io.IOException;
import java.util.Locale;

/** Where the time went, for people. */
final class PeerText {
  private PeerText() {}

  static void print(Terminal terminal, Peer peer) throws IOException {
    terminal.line("");
    terminal.line(
        terminal.styled(Style.BOLD, Escape.text(peer.label()))
            + (": "
                + Plural.count(peer.count(), "exchange")
                + ", "
                + Words.span(peer.totalNanos())
                + " in all")
            + (", median "
                + Words.span(peer.nanosAt(50))
                + ", 99th percentile "
                + Words.span(peer.nanosAt(99))));
    for (Exchange slow : peer.slowest()) {
      byte[] head = slow.head();
      terminal.line(
          String.format(
              Locale.ROOT,
              "  %8s at %.6f on %s (%s) %s",
              Words.span(slow.nanos()),
              slow.askedTime() / 1e9,
              slow.connection().label(),
              Escape.text(peer.process().threadName(slow.thread())),
              head.length == 0
                  ? Plural.count(slow.bytes(), "byte")
                  : Payload.quoted(head, slow.bytes())));
      if (slow.line().isPresent()) {
        terminal.line(
            terminal.styled(Style.DIM, "           at " + Escape.text(slow.line().get())));
      }
    }
  }
}
