package dev.shunt.cli.stat;

import dev.shunt.core.shm.pairing.TcpReason;
import dev.shunt.core.shm.status.AgentStatus;
import dev.shunt.core.shm.status.Hindrance;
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
   * @param cause what keeps a paired connection from paying
   */
  record Why(
      String code,
      String sentence,
      String remedy,
      @Nullable String redirect,
      @Nullable String cause) {
    Why(String code, String sentence, String remedy) {
      this(code, sentence, remedy, null, null);
    }

    Why(Hindrance cause) {
      this(
          TcpReason.NOT_PAYING.code(),
          "it has paired, but " + cause.sentence + " (" + cause.code() + ")",
          cause.remedy,
          null,
          cause.code());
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
