package dev.shunt.cli.diff;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.core.format.RecordType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection, with those of its ends that are compared. */
final class Link {
  final TracedConnection connection;
  final @Nullable End client;
  final @Nullable End server;
  final Rules rules;

  private final boolean comparesSent;
  private final boolean comparesReceived;

  Link(
      TracedConnection connection,
      @Nullable End client,
      @Nullable End server,
      Rules rules,
      Set<RecordType> calls) {
    this.connection = connection;
    this.client = client;
    this.server = server;
    this.rules = rules;
    this.comparesSent = rules.comparesCalls() || calls.stream().anyMatch(RecordType::writes);
    this.comparesReceived = rules.comparesCalls() || calls.stream().anyMatch(RecordType::reads);
  }

  List<End> ends() {
    return Stream.of(client, server).filter(Objects::nonNull).toList();
  }

  /** The direction as its writer saw it, then as its reader did. */
  List<Flow> flows(Direction direction) {
    End writer = writer(direction);
    End reader = reader(direction);
    List<Flow> flows = new ArrayList<>(2);
    if (writer != null && comparesSent) {
      flows.add(writer.sent);
    }
    if (reader != null && comparesReceived) {
      flows.add(reader.received);
    }
    return flows;
  }

  /** The flow whose last call best shows how the direction ended. */
  Flow witness(Direction direction) {
    End writer = writer(direction);
    End reader = reader(direction);
    return reader == null || (writer != null && writer.writeFailed)
        ? Objects.requireNonNull(writer).sent
        : reader.received;
  }

  Ending ending(Direction direction) {
    return Ending.of(writer(direction), reader(direction));
  }

  /** Whether the reader walked away from bytes on their way, so that timing set how many it got. */
  boolean wasAbandoned(Direction direction) {
    End writer = writer(direction);
    End reader = reader(direction);
    return writer != null
        && reader != null
        && reader.isGone()
        && !reader.sawEndOfStream
        && reader.received.length < writer.sent.length;
  }

  /** Equal for two connections that nothing tells apart. */
  long fingerprint() {
    long hash = whole().hash();
    for (Direction direction : Direction.values()) {
      hash = Hash.mix(hash, ending(direction).phrase.hashCode());
    }
    for (End end : ends()) {
      for (Shapes shapes : List.of(end.sent.shapes, end.received.shapes, end.controls)) {
        hash = Hash.mix(hash, shapes.hash());
      }
    }
    return hash;
  }

  Talk whole() {
    return new Talk(this, 0, Long.MAX_VALUE, 0, Long.MAX_VALUE);
  }

  /** An exchange is what the client wrote, and then what it got before it wrote again. */
  long exchangeCount() {
    End end = ends().get(0);
    if (end.sent.length == 0 && end.received.length == 0) {
      return 0;
    }
    return end.turns.longCount() / 2 + (hasUnmarkedExchange(end) ? 1 : 0);
  }

  Talk exchange(long index) {
    boolean last = index + 1 == exchangeCount();
    return new Talk(
        this,
        start(index, Direction.TO_SERVER),
        last ? Long.MAX_VALUE : start(index + 1, Direction.TO_SERVER),
        start(index, Direction.TO_CLIENT),
        last ? Long.MAX_VALUE : start(index + 1, Direction.TO_CLIENT));
  }

  /** No write marks a greeting at the client, nor an unanswered request at the server. */
  private boolean hasUnmarkedExchange(End end) {
    long marks = end.turns.longCount();
    if (marks == 0) {
      return true;
    }
    return client != null
        ? end.turns.getLong(1) > 0
        : end.turns.getLong(marks - 1) < end.received.length;
  }

  private long start(long exchange, Direction direction) {
    if (exchange == 0) {
      return 0;
    }
    if (client != null) {
      long turn = exchange - (hasUnmarkedExchange(client) ? 1 : 0);
      return client.turns.getLong(2 * turn + (direction == Direction.TO_SERVER ? 0 : 1));
    }
    Column turns = Objects.requireNonNull(server).turns;
    if (direction == Direction.TO_SERVER) {
      return turns.getLong(2 * exchange - 1);
    }
    return 2 * exchange < turns.longCount() ? turns.getLong(2 * exchange) : Long.MAX_VALUE;
  }

  private @Nullable End writer(Direction direction) {
    return direction == Direction.TO_SERVER ? client : server;
  }

  private @Nullable End reader(Direction direction) {
    return direction == Direction.TO_SERVER ? server : client;
  }
}
