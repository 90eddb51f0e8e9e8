package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedSocket;

/**
 * What one socket sent, or what it received: inside TLS, if that is on record.
 *
 * @param payloadLimit the smaller of the two runs', so that both are compared alike
 */
record Side(TracedSocket socket, boolean isSent, long payloadLimit) {
  long length() {
    return Math.max(0, socket.contentBytes(isSent));
  }

  /** How many bytes can be compared one by one. */
  long kept() {
    return Math.max(0, Math.min(length(), payloadLimit));
  }

  /** Such as {@code what client sent to server}. */
  String subject() {
    TracedSocket peer = socket.otherEnd();
    return "what "
        + socket.process().label()
        + (isSent ? " sent to " : " received from ")
        + (peer == null ? socket.peer() : peer.process().label());
  }
}
