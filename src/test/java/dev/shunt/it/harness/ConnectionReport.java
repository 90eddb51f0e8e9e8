package dev.shunt.it.harness;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The line that {@code log=info} prints for a connection. The reason is empty if it used the ring.
 */
public record ConnectionReport(
    String process,
    int localPort,
    int peerPort,
    long sentRing,
    long sentTcp,
    long receivedRing,
    long receivedTcp,
    String reason) {

  private static final Pattern LINE =
      Pattern.compile(
          "shunt INFO \\[(.*)] connection local=\\S+:(\\d+) peer=\\S+:(\\d+)"
              + " sent\\.ring=(\\d+) sent\\.tcp=(\\d+) received\\.ring=(\\d+) received\\.tcp=(\\d+)"
              + "(?: reason=([a-z-]+) \\(.+\\))?");

  public static List<ConnectionReport> parse(List<String> log) {
    return log.stream()
        .map(LINE::matcher)
        .filter(Matcher::matches)
        .map(ConnectionReport::of)
        .toList();
  }

  private static ConnectionReport of(Matcher line) {
    return new ConnectionReport(
        line.group(1),
        Integer.parseInt(line.group(2)),
        Integer.parseInt(line.group(3)),
        Long.parseLong(line.group(4)),
        Long.parseLong(line.group(5)),
        Long.parseLong(line.group(6)),
        Long.parseLong(line.group(7)),
        Objects.requireNonNullElse(line.group(8), ""));
  }

  public boolean paired() {
    return reason.isEmpty() || reason.equals("not-paying");
  }

  public long sent() {
    return sentRing + sentTcp;
  }

  public long received() {
    return receivedRing + receivedTcp;
  }

  /** Bytes that crossed the ring in either direction. */
  public long ringBytes() {
    return sentRing + receivedRing;
  }
}
