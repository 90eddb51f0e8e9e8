package dev.shunt.cli.show;

import dev.shunt.analysis.Payload;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.cli.io.Calls;
import dev.shunt.cli.io.Escape;
import dev.shunt.cli.io.Terminal;
import dev.shunt.cli.io.Terminal.Style;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A trace, for people. */
final class ShowText {
  private static final int MAX_LABEL_WIDTH = 32;
  private static final int HEX_ROW = 16;
  private static final int STACK_FRAMES = 3;

  private final Terminal terminal;
  private final boolean hex;
  private final int labelWidth;
  private final int connectionWidth;
  private final StringBuilder line = new StringBuilder();
  private final Map<TracedProcess, String> labels = new HashMap<>();

  ShowText(Terminal terminal, Trace trace, boolean hex) {
    this.terminal = terminal;
    this.hex = hex;
    trace.processes().forEach(process -> labels.put(process, Escape.text(process.label())));
    this.labelWidth =
        Math.min(
            MAX_LABEL_WIDTH, labels.values().stream().mapToInt(String::length).max().orElse(0));
    this.connectionWidth = ("c" + trace.connections().size()).length();
  }

  void print(Entry entry) throws IOException {
    TracedConnection connection = entry.connection();
    String label = labelOf(entry.process);
    String connectionLabel = connection == null ? "" : connection.label();
    line.setLength(0);
    line.append(terminal.styled(Style.DIM, seconds(entry.time))).append(' ');
    line.append(terminal.styled(Style.CYAN, label));
    pad(labelWidth - label.length() + 1);
    line.append(connectionLabel);
    pad(connectionWidth - connectionLabel.length() + 1);
    line.append('(')
        .append(Escape.text(entry.process.threadName(entry.record.thread)))
        .append(") ");
    String call = Calls.describe(entry.record);
    line.append(entry.record.result == Values.THROWN ? terminal.styled(Style.RED, call) : call);
    appendRemarks(entry);
    if (!hex && entry.movedCiphertext()) {
      line.append(" TLS");
    } else if (!hex && entry.payload.length > 0) {
      line.append(" \"").append(Payload.escaped(entry.payload));
      line.append(entry.payload.length < entry.length() ? "\"..." : "\"");
    }
    terminal.line(line);
    for (int from = 0; hex && from < entry.payload.length; from += HEX_ROW) {
      printHexRow(entry, from, Math.min(from + HEX_ROW, entry.payload.length));
    }
  }

  void printUnfinished(List<Entry> calls) throws IOException {
    if (!calls.isEmpty()) {
      terminal.line("\nBegun above, and unfinished when the trace ends:");
    }
    for (Entry call : calls) {
      print(call);
    }
  }

  void printSummary(TracedProcess process) throws IOException {
    String ending = process.ending().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    terminal.line(
        terminal.styled(Style.CYAN, labelOf(process))
            + Escape.text(
                ": pid "
                    + process.pid()
                    + ", "
                    + process.property("agent")
                    + (process.wasAttached() ? " (attached)" : "")
                    + ", Java "
                    + process.property("java")
                    + ", "
                    + ending));
  }

  void printSummary(TracedConnection connection, boolean withStacks) throws IOException {
    terminal.line(
        terminal.styled(Style.BOLD, connection.label())
            + " "
            + nameOf(connection.client())
            + " "
            + Escape.text(connection.clientEndpoint())
            + " -> "
            + nameOf(connection.server())
            + " "
            + Escape.text(connection.serverEndpoint()));
    printEnd("client", connection.client(), withStacks);
    printEnd("server", connection.server(), withStacks);
  }

  private void printEnd(String side, @Nullable TracedSocket end, boolean withStack)
      throws IOException {
    if (end == null) {
      return;
    }
    terminal.line(
        "  "
            + side
            + " sent "
            + describe(end.sent())
            + ", received "
            + describe(end.received())
            + "; "
            + (end.role() == TracedSocket.Role.FOUND
                ? "open before the trace"
                : "opened at " + seconds(end.connectedTime()).strip())
            + (end.closedTime() == Long.MAX_VALUE
                ? ", not closed"
                : ", closed at " + seconds(end.closedTime()).strip())
            + (end.pairing().isEmpty() ? "" : "; pairing: " + Escape.text(end.pairing())));
    for (String frame :
        withStack
            ? end.process().ownCode().excerpt(end.stack(), STACK_FRAMES)
            : List.<String>of()) {
      terminal.line(terminal.styled(Style.DIM, "    at " + Escape.text(frame)));
    }
  }

  private void appendRemarks(Entry entry) {
    TraceRecord record = entry.record;
    TracedSocket socket = entry.socket;
    if (entry.movedBytes() && socket != null) {
      TracedSocket peer = socket.otherEnd();
      line.append(record.type.writes() ? " -> " : " <- ");
      line.append(peer == null ? Escape.text(socket.peer()) : labelOf(peer.process()));
    }
    if (record.phase == Phase.REPEAT && record.repeats > 0) {
      line.append(" [")
          .append(record.repeats)
          .append(" more, until ")
          .append(seconds(record.lastRepeatTime).strip())
          .append(']');
    } else if (record.phase == Phase.RETURN && record.duration >= 1_000_000) {
      line.append(" [took ").append(record.duration / 1_000_000).append(" ms]");
    }
    if (entry.neverReturned) {
      line.append(
          terminal.styled(
              Style.YELLOW,
              record.insideRepeat ? " [once more, and never returned]" : " [never returned]"));
    } else if (record.phase == Phase.ENTER) {
      line.append(" [begins]");
    }
  }

  private void printHexRow(Entry entry, int from, int to) throws IOException {
    line.setLength(0);
    line.append("    ").append(HexFormat.of().toHexDigits(entry.offset() + from, 10));
    line.append("  ").append(HexFormat.ofDelimiter(" ").formatHex(entry.payload, from, to));
    pad(3 * (HEX_ROW - to + from) + 2);
    for (int i = from; i < to; i++) {
      byte next = entry.payload[i];
      line.append(next >= ' ' && next <= '~' ? (char) next : '.');
    }
    terminal.line(line);
  }

  private void pad(int spaces) {
    line.append(" ".repeat(Math.max(1, spaces)));
  }

  private String labelOf(TracedProcess process) {
    return labels.getOrDefault(process, "");
  }

  private String nameOf(@Nullable TracedSocket end) {
    return end == null ? "(not traced)" : labelOf(end.process());
  }

  private static String describe(TracedSocket.Totals totals) {
    return totals.bytes()
        + " bytes in "
        + totals.calls()
        + (totals.calls() == 1 ? " call" : " calls")
        + (totals.ringBytes() == 0 ? "" : " (" + totals.ringBytes() + " on the ring)");
  }

  /** By hand, since a formatter would take most of the time of a long listing. */
  private static String seconds(long nanos) {
    long micros = Math.max(0, nanos) / 1000;
    String whole = Long.toString(micros / 1_000_000);
    return " ".repeat(Math.max(0, 3 - whole.length()))
        + whole
        + "."
        + Long.toString(1_000_000 + micros % 1_000_000).substring(1);
  }
}
