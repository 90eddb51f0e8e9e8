package dev.shunt.cli.explain;

import dev.shunt.analysis.explain.LastWords;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * When this host's sockets last sent and received, which {@code ss} can ask the kernel and Java
 * cannot.
 */
final class SocketTimes {
  private static final Pattern PORTS = Pattern.compile(":(\\d+)\\s+\\S+:(\\d+)\\s");

  /**
   * The kernel's clock may not tell a request from the answer before it, but its acknowledgement
   * comes this much later.
   */
  private static final long ACK_DELAY_MILLIS = 20;

  private SocketTimes() {}

  /** Unknown if {@code ss} is not installed. */
  static LastWords lastWords(Instant traceStart) {
    try {
      Process ss =
          new ProcessBuilder("ss", "-tinHO").redirectError(ProcessBuilder.Redirect.DISCARD).start();
      try (BufferedReader lines = ss.inputReader()) {
        return parse(lines.lines().toList(), Duration.between(traceStart, Instant.now()).toNanos());
      }
    } catch (IOException missing) {
      return LastWords.UNKNOWN;
    }
  }

  static LastWords parse(List<String> lines, long now) {
    Map<List<Integer>, Long> sendTimes = new HashMap<>();
    for (String line : lines) {
      Matcher ports = PORTS.matcher(line);
      long sent = millisAgo("lastsnd", line);
      long received = millisAgo("lastrcv", line);
      if (line.startsWith("ESTAB")
          && line.contains("bytes_sent:")
          && ports.find()
          && (sent < received
              || (sent == received
                  && (!line.contains("bytes_received:")
                      || millisAgo("lastack", line) + ACK_DELAY_MILLIS < received)))) {
        sendTimes.put(
            List.of(Integer.valueOf(ports.group(1)), Integer.valueOf(ports.group(2))),
            now - TimeUnit.MILLISECONDS.toNanos(sent));
      }
    }
    return new LastWords(sendTimes);
  }

  /** It leaves out a field that is 0. */
  private static long millisAgo(String field, String line) {
    Matcher value = Pattern.compile(" " + field + ":(\\d{1,18})").matcher(line);
    return value.find() ? Long.parseLong(value.group(1)) : 0;
  }
}
