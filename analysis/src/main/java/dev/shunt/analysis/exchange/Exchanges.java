package dev.shunt.analysis.exchange;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.format.TraceRecord;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Every connection's exchanges, as of the last record seen. It keeps few of them. */
public final class Exchanges {
  private record PeerKey(TracedProcess process, boolean asks, String endpoint) {}

  private final Map<PeerKey, Peer> peers = new LinkedHashMap<>();
  private final Map<TracedSocket, Conversation> conversations = new HashMap<>();

  private final Predicate<Exchange> counts;

  /** A peer's figures are of the exchanges that pass the test. */
  public Exchanges(Predicate<Exchange> counts) {
    this.counts = counts;
  }

  public static Exchanges of(Trace trace, Predicate<Exchange> counts, Progress progress)
      throws IOException {
    Exchanges exchanges = new Exchanges(counts);
    try (Events events = trace.events(progress)) {
      while (events.next()) {
        TracedSocket socket = events.socket();
        if (socket != null) {
          exchanges.accept(socket, events.record());
        }
      }
    }
    return exchanges;
  }

  /** Returns the exchange whose answer this record begins. */
  public @Nullable Exchange accept(TracedSocket socket, TraceRecord record) {
    if (socket.connection() == null) {
      return null;
    }
    Conversation conversation = on(socket);
    Exchange answered = conversation.accept(record);
    if (answered != null && counts.test(answered)) {
      conversation.peer().add(answered);
    }
    return answered;
  }

  public Conversation on(TracedSocket socket) {
    return conversations.computeIfAbsent(socket, this::begin);
  }

  /** Those that have had an answer, by the time spent waiting, the most first. */
  public List<Peer> peers() {
    return peers.values().stream()
        .filter(peer -> peer.count() > 0)
        .sorted(Comparator.comparingLong(Peer::totalNanos).reversed())
        .toList();
  }

  private Conversation begin(TracedSocket socket) {
    PeerKey key =
        new PeerKey(
            socket.process(),
            socket.isClient(),
            socket.isClient() ? socket.peer() : socket.local());
    return new Conversation(socket, peers.computeIfAbsent(key, unknown -> new Peer(socket)));
  }
}
