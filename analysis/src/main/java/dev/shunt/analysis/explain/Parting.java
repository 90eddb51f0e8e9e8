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
    Call reset = server.reset;
    boolean failedToWrite = reset != null && reset.type().writes();
    if (conversation.protocol() != Protocol.HTTP2) {
      return !failedToWrite
          && conversation.open().stream().noneMatch(conversation::isSubstantial)
          && (client == null || (!client.mayHaveInput() && !server.mayHaveInput()));
    }
    // Both sides send pings and window updates out of turn, so a close can cross a few.
    return (reset == null || !failedToWrite || reset.length() <= FAREWELL_BYTES)
        && conversation.open().stream().allMatch(Parting::mayBeControlFrames)
        && (client == null
            || (Math.max(client.unread(), server.unread()) <= FAREWELL_BYTES
                && run.conversationOf(client).open().stream()
                    .allMatch(Parting::mayBeControlFrames)));
  }

  private static boolean mayBeControlFrames(Request request) {
    return !request.isDecoded() && request.bytes(Direction.TO_SERVER) <= FAREWELL_BYTES;
  }
}
