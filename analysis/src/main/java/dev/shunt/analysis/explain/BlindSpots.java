package dev.shunt.analysis.explain;

import dev.shunt.analysis.Plural;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.request.Conversation;
import dev.shunt.core.text.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts what a trace does not show, so that "no finding" is not taken for more than it is. */
final class BlindSpots {
  private static final int PEERS_NAMED = 5;
  private static final int MAX_PEERS = 1000;

  private enum Spot {
    ENCRYPTED(
        "in TLS, so only the turns of its bytes are seen; plaintext=true, or --plaintext with a PID, shows the requests"),
    OLDER("silent since before tracing began, so any request there is not on record"),
    CUT(
        "beyond the stored payload, so only the turns of its bytes are seen; payload=all shows the requests"),
    UNDECODED("in a protocol that is not decoded, so only the turns of its bytes are seen");

    final String text;

    Spot(String text) {
      this.text = text;
    }
  }

  private final Map<Spot, Long> counts = new EnumMap<>(Spot.class);
  private final Set<String> untracedServers = new LinkedHashSet<>();

  void note(Standstill now) {
    for (End end : now.ends) {
      if (end.socket.connection() == null || (end.other != null && !end.socket.isClient())) {
        continue;
      }
      Spot spot = spotOf(end, now.run.conversationOf(end));
      if (spot != null) {
        counts.merge(spot, 1L, Long::sum);
      }
      if (end.other == null && end.socket.isClient() && untracedServers.size() < MAX_PEERS) {
        untracedServers.add(end.socket.peer());
      }
    }
  }

  List<String> of(Trace trace) {
    List<String> lines = new ArrayList<>();
    counts.forEach(
        (spot, count) -> lines.add(Plural.count(count, "connection") + ": " + spot.text));
    if (!untracedServers.isEmpty()) {
      lines.add(
          "what servers do that are not traced: "
              + Words.some(List.copyOf(untracedServers), PEERS_NAMED));
    }
    List<String> blind =
        trace.processes().stream()
            .filter(process -> !process.property("threads").equals("true"))
            .map(TracedProcess::label)
            .toList();
    if (!blind.isEmpty()) {
      lines.add(
          "threads outside socket calls, which are not on record for "
              + Words.some(blind, PEERS_NAMED));
    }
    return lines.stream().map(Text::printable).toList();
  }

  private static @Nullable Spot spotOf(End end, Conversation conversation) {
    if (end.sent + end.received == 0) {
      return end.isUntouched() ? Spot.OLDER : null;
    }
    if (end.socket.isOpaque()) {
      return Spot.ENCRYPTED;
    }
    if (conversation.hasPassedPayload() || end.process().payloadLimit() == 0) {
      return Spot.CUT;
    }
    return conversation.protocol() == null ? Spot.UNDECODED : null;
  }
}
