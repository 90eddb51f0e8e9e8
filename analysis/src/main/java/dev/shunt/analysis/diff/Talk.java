package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.analysis.request.Request;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Both directions of a whole connection, or of one request on it. Each is as its writer saw it,
 * then as its reader did.
 *
 * @param link of a whole connection
 */
record Talk(
    TracedConnection connection,
    List<Span> toServer,
    List<Span> toClient,
    @Nullable Link link,
    @Nullable Request request) {
  List<Span> spans(Direction direction) {
    return direction == Direction.TO_SERVER ? toServer : toClient;
  }

  List<Span> spans() {
    return Stream.concat(toServer.stream(), toClient.stream()).toList();
  }

  long hash(Direction direction) {
    long hash = 0;
    for (Span span : spans(direction)) {
      hash = Hash.mix(hash, span.hash());
    }
    return hash;
  }

  long hash() {
    return Hash.mix(hash(Direction.TO_SERVER), hash(Direction.TO_CLIENT));
  }

  /** Such as {@code , in "GET /a"}; empty unless it is a decoded request. */
  String whereabouts() {
    return request != null && request.isDecoded() ? ", in " + request.quotedName() : "";
  }
}
