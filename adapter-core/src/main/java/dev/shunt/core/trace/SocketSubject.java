package dev.shunt.core.trace;

import dev.shunt.core.format.Values;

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

  /** Whether its peer is the client. */
  boolean serves;

  SocketSubject(Recorder recorder, long id) {
    super(recorder, id);
  }
}
