package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.request.Request;
import dev.shunt.core.text.Text;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One thing that went wrong. Its texts are safe on a terminal, but are not escaped for markup.
 *
 * @param time when it began, in nanoseconds since the trace did
 * @param connections none for a connect that failed
 * @param count how many of one cause it stands for; its texts tell of the first
 * @param request the one at fault, if there is one and it is on record
 */
public record Finding(
    Kind kind,
    String sentence,
    List<String> evidence,
    long time,
    List<TracedConnection> connections,
    long count,
    @Nullable Request request) {
  /** Causes come before their usual effects. */
  public enum Kind {
    RING_SLEEP,
    DEADLOCK,
    UNWATCHED_SOCKET,
    BUSY_SELECT,
    SHORT_WRITE,
    BLOCKED_WRITE,
    UNCLOSED,
    UNANSWERED,
    REPEATED_REQUEST,
    SLOW_ANSWER,
    DELAYED_ACK,
    FAILED_CONNECT,
    STALE_CONNECTION,
    RESET,
    UNREAD_BYTES;

    /** Such as {@code busy-select}. */
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether it only costs time, and so explains nothing else that happens on its connection. */
    boolean onlyDelays() {
      return this == REPEATED_REQUEST || this == SLOW_ANSWER || this == DELAYED_ACK;
    }
  }

  public Finding {
    sentence = Text.printable(sentence);
    evidence = evidence.stream().map(Text::printable).toList();
    connections = List.copyOf(connections);
  }
}
