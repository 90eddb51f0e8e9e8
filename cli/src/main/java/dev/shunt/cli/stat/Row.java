package dev.shunt.cli.stat;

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
  /** Why bytes travel over TCP, and what to do about it. */
  record Why(String code, String sentence, String remedy) {}
}
