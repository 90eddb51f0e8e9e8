package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.core.text.Text;
import java.util.List;
import java.util.Locale;

/**
 * One thing that went wrong. Its texts are safe on a terminal, but are not escaped for markup.
 *
 * @param time when it began, in nanoseconds since the trace did
 * @param connections none for a connect that failed
 */
public record Finding(
    Kind kind,
    String sentence,
    List<String> evidence,
    long time,
    List<TracedConnection> connections) {

  /** Causes come before their usual effects. */
  public enum Kind {
    RING_SLEEP,
    DEADLOCK,
    UNWATCHED_SOCKET,
    BUSY_SELECT,
    SHORT_WRITE,
    UNANSWERED,
    SLOW_ANSWER,
    FAILED_CONNECT,
    RESET,
    UNREAD_BYTES;

    /** Such as {@code busy-select}. */
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public Finding {
    sentence = Text.printable(sentence);
    evidence = evidence.stream().map(Text::printable).toList();
    connections = List.copyOf(connections);
  }
}
