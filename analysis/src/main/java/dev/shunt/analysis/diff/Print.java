package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The little that is kept of each connection.
 *
 * @param fingerprint equal for two that nothing tells apart
 * @param isFaithful whether each end has read the bytes that the other sent
 * @param isCut whether some of them are beyond the stored payload
 * @param uncovered an end that has neither payload nor a digest for some
 */
record Print(
    TracedConnection connection,
    long fingerprint,
    Closing toServer,
    Closing toClient,
    boolean isFaithful,
    boolean isCut,
    @Nullable TracedSocket uncovered) {
  /** How one direction ended, and whether its writer's last call shows that best. */
  record Closing(Ending ending, boolean byWriter) {
    private static final Map<Closing, Closing> SHARED = new ConcurrentHashMap<>();

    static Closing of(Ending ending, boolean byWriter) {
      return SHARED.computeIfAbsent(new Closing(ending, byWriter), first -> first);
    }

    Side witness(TracedConnection connection, Direction direction) {
      TracedSocket socket =
          byWriter == (direction == Direction.TO_SERVER)
              ? connection.client()
              : connection.server();
      return new Side(Objects.requireNonNull(socket), byWriter, socket.process().payloadLimit());
    }
  }

  Closing closing(Direction direction) {
    return direction == Direction.TO_SERVER ? toServer : toClient;
  }
}
