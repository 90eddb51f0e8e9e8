package dev.shunt.analysis.exchange;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.format.TraceRecord;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every connection's exchanges, as of the last record seen. It keeps few of them. */
public final class Exchanges {
  private record PeerKey(TracedProcess process, boolean asks, String endpoint) {}

  private final Map<PeerKey, Peer> peers = new LinkedHashMap<>();
  private final Map<TracedSocket, Conversation> conversations = new HashMap<>();

  /** Returns the exchange whose answer this record begins. */
  public @Nullable Exchange accept(TracedSocket socket, TraceRecord record) {
    if (socket.connection() == null) {
      return null;
    }
    Conversation conversation = on(socket);
    Exchange answered = conversation.accept(record);
    if (answered != null) {
      conversation.peer().firstBytes().add(answered.nanos());
    }
    return answered;
  }

  public Conversation on(TracedSocket socket) {
    return conversations.computeIfAbsent(socket, this::begin);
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
