package dev.shunt.core.tls;

import dev.shunt.core.TcpSocket;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** One engine, or one direction of an {@code SSLSocket}. */
final class Session {
  private static final int MAX_EARLY_BYTES = 1 << 20;

  /** Null until its ciphertext has been seen on one. */
  volatile @Nullable TcpSocket socket;

  private final ByteArrayOutputStream early = new ByteArrayOutputStream(0);

  /** Keeps what was sent before the socket is known. An engine may never have one. */
  synchronized void keep(byte[] bytes) {
    if (early.size() < MAX_EARLY_BYTES) {
      early.writeBytes(bytes);
    }
  }

  /** Returns what was kept. */
  synchronized byte[] bind(TcpSocket found) {
    socket = found;
    byte[] kept = early.toByteArray();
    early.reset();
    return kept;
  }
}
