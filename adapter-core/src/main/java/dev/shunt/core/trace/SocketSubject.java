package dev.shunt.core.trace;

import dev.shunt.core.format.Values;
import dev.shunt.core.os.TcpTable;
import org.jspecify.annotations.Nullable;

/** What the trace keeps of one socket. */
final class SocketSubject extends Subject {
  final StreamLog received = new StreamLog(this, Values.RECEIVED);
  final StreamLog sent = new StreamLog(this, Values.SENT);

  // Reused, as the JDK allows one read and one write at a time.
  final Call read = new Call(this);
  final Call write = new Call(this);

  /** The stack of its connect; 0 if it made none. */
  long dialledAt;

  /** Sums up the last note on the gate. Under the recorder's monitor. */
  long lastGate = -1;

  final Turn turn = new Turn();

  /** Null until TLS has shown some; then by direction. Under the recorder's monitor. */
  PlaintextLog @Nullable [] plaintext;

  /** As last seen; null if bytes have moved since. */
  volatile TcpTable.@Nullable Row queues;

  /** Where its latest request was sent, until that is noted. */
  volatile @Nullable Throwable sentFrom;

  /** Only the writer counts them. */
  long turnsSent;

  /** Whether its peer is the client. */
  boolean serves;

  SocketSubject(Recorder recorder, long id) {
    super(recorder, id);
  }
}
