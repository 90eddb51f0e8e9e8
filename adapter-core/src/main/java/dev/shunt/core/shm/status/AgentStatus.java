package dev.shunt.core.shm.status;

import dev.shunt.core.shm.pairing.TcpReason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a live agent says of itself. Texts are raw.
 *
 * @param id unique even where every process is pid 1
 * @param readable false for an agent whose status this release cannot read; the rest is then empty
 * @param library whether it is a process under libshunt.so, and not a JVM under the adapter
 * @param savedNanos an estimate of the time that its rings have saved
 * @param spunNanos about how much processor time it has spent spinning
 */
public record AgentStatus(
    String id,
    boolean readable,
    long pid,
    String name,
    String network,
    boolean nativeTransport,
    boolean library,
    long savedNanos,
    long spunNanos,
    List<Link> connections) {
  /**
   * One open connection.
   *
   * @param number unique within its agent
   * @param reason null if it has paired
   * @param hindrance means something only if it has paired, and yet uses TCP
   */
  public record Link(
      long number,
      String local,
      String peer,
      @Nullable TcpReason reason,
      Hindrance hindrance,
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
