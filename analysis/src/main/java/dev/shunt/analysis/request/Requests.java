package dev.shunt.analysis.request;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a trace's connections as requests. It keeps only those that are open. */
public final class Requests {
  /** Hears of requests as the records go by. */
  public interface Listener {
    default void began(Request request) {}

    /** Its answer's first byte has moved. */
    default void answering(Request request) {}

    /** Comes once for each request. A turn may get more content afterwards. */
    default void ended(Request request) {}

    default boolean wantsContent() {
      return false;
    }

    /**
     * Some of what the request or its answer says.
     *
     * @param bytes with their credentials; fewer than the length beyond the stored payload
     * @param verbatim whether they stand at that offset as they are, or were decoded from there
     */
    default void content(
        Request request,
        Direction direction,
        ByteBuffer bytes,
        long length,
        long offset,
        boolean verbatim) {}
  }

  private record PeerKey(TracedProcess process, boolean asks, String endpoint) {}

  private record Caller(TracedProcess process, long thread) {}

  final Listener listener;
  final boolean reveals;
  private final Trace trace;
  private final Map<PeerKey, Peer> peers = new HashMap<>();
  private final Map<TracedSocket, Conversation> conversations = new LinkedHashMap<>();

  /**
   * The inbound request that each thread has read, until it answers or goes back to its selector.
   */
  private final Map<Caller, Request> serving = new HashMap<>();

  /** The return of a read that is older than the trace shows only in the thread's next call. */
  private final Map<Caller, Optional<TracedSocket>> foundReading = new HashMap<>();

  public Requests(Trace trace, Listener listener) {
    this.trace = trace;
    this.listener = listener;
    this.reveals = trace.isRevealed();
  }

  public void accept(Events events) {
    TraceRecord record = events.record();
    TracedSocket socket = events.socket();
    if (record.type == RecordType.BLOCKED && record.text().equals(RecordType.READ.label)) {
      foundReading.put(new Caller(events.process(), record.thread), Optional.ofNullable(socket));
    } else if (!foundReading.isEmpty() && record.type.isCall()) {
      Optional<TracedSocket> found =
          foundReading.remove(new Caller(events.process(), record.thread));
      Conversation missed = found == null ? null : conversations.get(found.orElse(socket));
      if (missed != null && missed.socket.role() == TracedSocket.Role.FOUND) {
        missed.missedRead();
      }
    }
    if (record.type == RecordType.SELECT && !serving.isEmpty()) {
      serving.remove(new Caller(events.process(), record.thread));
    } else if (socket != null && socket.connection() != null) {
      on(socket).accept(record, events.realPayload());
    }
  }

  /** The socket must have a connection. */
  public Conversation on(TracedSocket socket) {
    return conversations.computeIfAbsent(socket, this::begin);
  }

  /** Ends what the socket still has open, and forgets it. No record of it may follow. */
  public void finish(TracedSocket socket) {
    Conversation conversation = conversations.remove(socket);
    if (conversation != null) {
      conversation.stop(
          socket.process().ending() == TracedProcess.Ending.RUNNING
              ? trace.openedTime()
              : socket.process().lastTime());
    }
  }

  /** The inbound request that this thread has read, and has not answered. */
  public @Nullable Request servedBy(TracedProcess process, long thread) {
    return serving.isEmpty() ? null : serving.get(new Caller(process, thread));
  }

  void read(Request inbound) {
    serving.put(new Caller(inbound.socket().process(), inbound.thread), inbound);
  }

  void served(Request inbound) {
    serving.remove(new Caller(inbound.socket().process(), inbound.thread), inbound);
  }

  private Conversation begin(TracedSocket socket) {
    PeerKey key =
        new PeerKey(
            socket.process(),
            socket.isClient(),
            socket.isClient() ? socket.peer() : socket.local());
    return new Conversation(this, socket, peers.computeIfAbsent(key, unknown -> new Peer(socket)));
  }
}
