package dev.shunt.analysis.explain;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.analysis.request.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request that has waited too long, as one end sees it. */
final class Stall {
  final TracedProcess process;

  /** Whether the process owes the answer. */
  final boolean isInbound;

  final long since;
  final long age;

  /** Null if it is older than the trace, or cannot be told from the connection's other bytes. */
  @Nullable Request request;

  /** Null if it is unknown, and then there is no request. */
  @Nullable End end;

  boolean isEndGuessed;

  /** Whether it may have begun earlier. */
  boolean isOlder;

  /** The thread that waits for the answer, or that has to give it. */
  @Nullable Actor thread;

  Stack stack;

  Stall(TracedProcess process, boolean isInbound, long since, long age) {
    this.process = process;
    this.isInbound = isInbound;
    this.since = since;
    this.age = age;
    this.stack = new Stack(process, List.of());
  }

  /** Who has asked what of whom, and from where. */
  String subject() {
    Actor actor =
        thread != null ? thread : new Actor(process, request == null ? 0 : request.thread());
    if (request != null) {
      return Words.request(request, actor, stack)
          + (isInbound ? stack.place("is handling it in") : "");
    }
    String peer =
        end == null
            ? ""
            : (isEndGuessed ? ", probably" : "")
                + (isInbound ? " from " : " for ")
                + Words.peer(end.socket);
    return actor
        + (isInbound
            ? " serves a request" + peer
            : end == null ? " waits for a peer" : " waits" + peer)
        + stack.place("in");
  }

  /** What has become of it, and for how long. */
  String state() {
    String time =
        age < Moment.PATIENCE ? "" : " for " + (isOlder ? "at least " : "") + Words.span(age);
    if (request != null && request.isAnswered() && request.isEncrypted()) {
      // TLS has messages of its own.
      return "has had no answer, or only its first "
          + Words.bytes(request.bytes(Direction.TO_CLIENT))
          + ","
          + time;
    }
    if (request != null && request.isAnswered()) {
      return (isInbound ? "has sent " : "has had ")
          + Words.bytes(request.bytes(Direction.TO_CLIENT))
          + " of the answer, but no more"
          + time;
    }
    return (isInbound ? "has not answered" : "has had no answer") + time;
  }
}
