package dev.shunt.analysis.exchange;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A request, and the wait from its last byte to the first of its answer, as one end saw them. A
 * request is what the client sends before it next hears something.
 */
public final class Exchange {
  static final byte[] NO_BYTES = {};
  private static final long OPEN = Long.MAX_VALUE;

  private final TracedSocket socket;
  long thread;
  long bytes;
  long calls;
  long askedTime;
  long answeredTime = OPEN;
  long waitingSince;
  boolean held;

  /** Whether, when it was made, the connection's habits promised an answer. */
  boolean looksAwaited;

  byte[] head = NO_BYTES;
  long stack;
  long answeringThread;

  Exchange(TracedSocket socket) {
    this.socket = socket;
  }

  public TracedSocket socket() {
    return socket;
  }

  public TracedConnection connection() {
    return Objects.requireNonNull(socket.connection());
  }

  /** The one that sent the request; at a server's end, the one that read it. */
  public long thread() {
    return thread;
  }

  /** The one that moved the answer's first byte. */
  public long answeringThread() {
    return answeringThread;
  }

  public long bytes() {
    return bytes;
  }

  /** How many calls moved the request. */
  public long calls() {
    return calls;
  }

  /** When the request's last byte moved. */
  public long askedTime() {
    return askedTime;
  }

  public boolean isAnswered() {
    return answeredTime != OPEN;
  }

  /** {@link Long#MAX_VALUE} while it is open. */
  public long answeredTime() {
    return answeredTime;
  }

  /**
   * Up to the first byte, of one that is answered. The time before a client began to read does not
   * count.
   */
  public long nanos() {
    return Math.max(0, answeredTime - waitingSince);
  }

  /** Whether the thread that sent the request then waited in a read. */
  public boolean holdsItsThread() {
    return held;
  }

  /** The request's first bytes, if they were kept. */
  public byte[] head() {
    return head.clone();
  }

  /** Taken once the wait had turned slow; none if it was not. At a server's end, of the answer. */
  public List<String> stack() {
    return socket.process().stack(stack);
  }

  /** The innermost frame of the user's own code in that stack. */
  public Optional<String> line() {
    return socket.process().ownCode().in(stack());
  }
}
