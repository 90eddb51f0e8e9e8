package dev.shunt.core.shm;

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

  Eligibility(Host host, PortTranslation translation, TcpSocket socket) {
    this.host = host;
    this.translation = translation;
    this.socket = socket;
  }

  /** What the socket alone shows. */
  @Nullable TcpReason plainObstacle() {
    if (socket.isAsynchronous()) {
      return TcpReason.ASYNCHRONOUS;
    }
    if (!Endpoints.areOnOneHost(socket)) {
      return TcpReason.REMOTE_PEER;
    }
    return Endpoints.needScope(socket) ? TcpReason.AMBIGUOUS_ADDRESS : null;
  }

  /** Null if it may, and {@link TcpReason#NOT_BUSY} if it should ask again later. */
  @Nullable TcpReason obstacle() throws IOException {
    if (!asked) {
      asked = true;
      firstAsked = System.nanoTime();
      TcpReason plain = plainObstacle();
      if (plain != null || !host.supportsRing()) {
        return plain != null ? plain : TcpReason.UNSUPPORTED_JVM;
      }
    }
    return translation.obstacleTo(socket, firstAsked);
  }
}
