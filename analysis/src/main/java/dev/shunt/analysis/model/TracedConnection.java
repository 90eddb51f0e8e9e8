package dev.shunt.analysis.model;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The two ends of a connection, of which at least one was traced.
 *
 * @param number from 1, in the order in which the trace's connections were made
 */
public record TracedConnection(
    int number, @Nullable TracedSocket client, @Nullable TracedSocket server) {
  /** What users type and read, such as {@code c3}. */
  public String label() {
    return "c" + number;
  }

  /** Those that were traced, the client's first. */
  public Stream<TracedSocket> ends() {
    return Stream.of(client, server).filter(Objects::nonNull);
  }

  public String clientEndpoint() {
    return client != null ? client.local() : Objects.requireNonNull(server).peer();
  }

  public String serverEndpoint() {
    return server != null ? server.local() : Objects.requireNonNull(client).peer();
  }
}
