package dev.shunt.cli.stat;

import dev.shunt.core.shm.pairing.TcpReason;
import dev.shunt.core.shm.status.AgentStatus;
import org.jspecify.annotations.Nullable;

/**
 * One end of a connection, between two samples.
 *
 * @param peerAgent null if no live agent has the other end
 * @param why null while the ring carries it
 */
record Row(
    AgentStatus.Link link,
    @Nullable AgentStatus peerAgent,
    double ringRate,
    double tcpRate,
    @Nullable Why why) {
  /**
   * Why bytes do not use the ring, and what to do about it.
   *
   * @param redirect the value for that option, if the remedy is to set it
   */
  record Why(String code, String sentence, String remedy, @Nullable String redirect) {
    Why(String code, String sentence, String remedy) {
      this(code, sentence, remedy, null);
    }

    Why(TcpReason reason) {
      this(reason.code(), reason.sentence, reason.remedy);
    }
  }

  /** What carries the bytes. */
  String path() {
    return why == null ? "ring" : link.reason() == TcpReason.REDIRECTED ? "unix" : "tcp";
  }
}
