package dev.shunt.core.shm.status;

import dev.shunt.core.shm.pairing.TcpReason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a live agent says of itself. Texts are raw.
 *
 * @param id unique even where every process is pid 1
 * @param readable false for an agent whose status this release cannot read; the rest is then empty
 */
public record AgentStatus(
    String id,
    boolean readable,
    long pid,
    String name,
    String network,
    boolean nativeTransport,
    List<Link> connections) {
  /**
   * One open connection.
   *
   * @param number unique within its agent
   * @param reason null if it has paired
   */
  public record Link(
      long number,
      String local,
      String peer,
      @Nullable TcpReason reason,
      long sentRing,
      long sentTcp,
      long receivedRing,
      long receivedTcp) {
    public long ringBytes() {
      return sentRing + receivedRing;
    }

    public long tcpBytes() {
      return sentTcp + receivedTcp;
    }
  }
}
