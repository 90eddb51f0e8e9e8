package dev.shunt.analysis.explain;

import dev.shunt.analysis.protocol.Direction;
import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.analysis.request.Conversation;
import dev.shunt.analysis.request.Request;

/** Tells a client's ordinary leaving from a loss, though it may cause a reset or leave bytes. */
final class Parting {
  /** Room for TLS's two closing alerts, or a protocol's goodbye. */
  static final long FAREWELL_BYTES = 128;

  private Parting() {}

  /** Whether the client of this end's connection has left with nothing in flight. */
  static boolean isBetweenRequests(Run run, End end) {
    End server = end.socket.isClient() ? end.other : end;
    if (server == null || server.socket.connection() == null || server.hadResetInjected) {
      return false;
    }
    End client = server.other;
    if (client != null && (client.close == null || client.hadResetInjected)) {
      return false;
    }
    Conversation conversation = run.conversationOf(server);
    Call failedWrite = server.reset != null && server.reset.type().writes() ? server.reset : null;
    if (conversation.protocol() != Protocol.HTTP2) {
      return failedWrite == null
          && conversation.open().stream().noneMatch(conversation::isSubstantial)
          && (client == null || (!client.mayHaveInput() && !server.mayHaveInput()));
    }
    // Both sides send pings and window updates out of turn, so a close can cross a few.
    return (failedWrite == null || failedWrite.length() <= FAREWELL_BYTES)
        && conversation.open().stream().allMatch(Parting::mayBeControlFrames)
        && (client == null
            || (Math.max(client.unread(), server.unread()) <= FAREWELL_BYTES
                && run.conversationOf(client).open().stream()
                    .allMatch(Parting::mayBeControlFrames)));
  }

  /**
   * Whether a client closed just after a request for which no thread waited, as one does that shuts
   * down with requests in flight. Its server has read it all, so nothing was lost.
   */
  static boolean cancelled(Run run, End client) {
    if (client.close == null || client.other == null || !client.socket.isClient()) {
      return false;
    }
    Conversation conversation = run.conversationOf(client);
    Request request = conversation.awaited();
    Request latest = conversation.latest();
    if (request == null
        && latest != null
        && !latest.isDecoded()
        && conversation.answered() > Habits.HISTORY) {
      // One turn may hold several requests, of which only the first has had its answer.
      request = latest;
    }
    return request != null
        && !request.holdsItsThread()
        && conversation.answered() > 0
        && client.close.time() - request.askedTime() < Moment.PATIENCE
        && client.other.unread() == 0;
  }

  private static boolean mayBeControlFrames(Request request) {
    return !request.isDecoded() && request.bytes(Direction.TO_SERVER) <= FAREWELL_BYTES;
  }
}
