package dev.shunt.core.shm.pairing;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Whether a busy connection may look for its peer's agent at all. Its pairing's monitor guards it.
 */
final class Eligibility {
  private final Host host;
  private final PortTranslation translation;
  private final TcpSocket socket;

  private boolean asked;
  private long firstAsked;
  private @Nullable TcpReason obstacle;

  Eligibility(Host host, PortTranslation translation, TcpSocket socket) {
    this.host = host;
    this.translation = translation;
    this.socket = socket;
  }

  /** What the socket alone shows. */
  @Nullable TcpReason plainObstacle() {
    if (socket.displaced != null) {
      return TcpReason.REDIRECTED;
    }
    if (socket.isAsynchronous()) {
      return TcpReason.ASYNCHRONOUS;
    }
    if (socket.isSpliced()) {
      return TcpReason.SPLICED;
    }
    if (!Endpoints.areOnOneHost(socket)) {
      return TcpReason.REMOTE_PEER;
    }
    return Endpoints.needScope(socket) ? TcpReason.AMBIGUOUS_ADDRESS : null;
  }

  /** Returns false if that cannot be told yet. */
  boolean examine() throws IOException {
    if (!asked) {
      firstAsked = System.nanoTime();
      obstacle = firstObstacle();
      asked = true;
    }
    if (obstacle == null) {
      if (!translation.catchUpWith(firstAsked)) {
        return false;
      }
      obstacle = translation.mayAffect(socket) ? TcpReason.AMBIGUOUS_ADDRESS : null;
    }
    return true;
  }

  /** What {@link #examine} found; null if it may. */
  @Nullable TcpReason obstacle() {
    return obstacle;
  }

  private @Nullable TcpReason firstObstacle() {
    TcpReason plain = plainObstacle();
    if (plain != null) {
      return plain;
    }
    if (!host.supportsRing()) {
      return TcpReason.UNSUPPORTED_JVM;
    }
    return socket.mayHaveMissedCalls() ? TcpReason.HEAP_FULL : null;
  }
}
