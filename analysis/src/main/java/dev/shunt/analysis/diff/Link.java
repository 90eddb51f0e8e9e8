package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.core.format.TraceRecord;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection, with the bytes and calls of those of its ends that are compared. */
final class Link {
  final TracedConnection connection;
  final @Nullable End client;
  final @Nullable End server;

  /** How many of those ends have records to come. */
  int unfinished;

  private final Run run;

  Link(TracedConnection connection, Run run, Spool spool) {
    this.connection = connection;
    this.run = run;
    this.client = endOf(connection.client(), spool);
    this.server = endOf(connection.server(), spool);
    this.unfinished = ends().size();
  }

  List<End> ends() {
    return Stream.of(client, server).filter(Objects::nonNull).toList();
  }

  void add(TracedSocket socket, TraceRecord record) {
    Objects.requireNonNull(socket.isClient() ? client : server).add(record);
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

  Talk whole() {
    return new Talk(connection, spans(Direction.TO_SERVER), spans(Direction.TO_CLIENT), this, null);
  }

  Print.Closing closing(Direction direction) {
    End writer = writer(direction);
    return Print.Closing.of(
        Ending.of(writer, reader(direction)),
        reader(direction) == null || (writer != null && writer.writeFailed));
  }

  Print print() {
    long hash = 0;
    boolean faithful = true;
    for (Direction direction : Direction.values()) {
      List<Span> spans = spans(direction);
      long[] hashes = spans.stream().mapToLong(Span::hash).toArray();
      hash =
          Arrays.stream(hashes)
              .reduce(Hash.mix(hash, closing(direction).ending().phrase.hashCode()), Hash::mix);
      if (hashes.length == 2
          && hashes[0] != hashes[1]
          && spans.get(0).flow().side.socket().sharesOffsetsWithOtherEnd()) {
        Span.Mismatch mismatch = spans.get(0).mismatch(spans.get(1));
        faithful &= mismatch == null || mismatch.kind() == Difference.Kind.LENGTH;
      }
    }
    for (End end : ends()) {
      for (Shapes shapes : List.of(end.sent.shapes, end.received.shapes, end.controls)) {
        hash = Hash.mix(hash, shapes.hash());
      }
    }
    List<Span> read =
        whole().spans().stream().filter(span -> !span.lens().ignoresContent()).toList();
    return new Print(
        connection,
        hash,
        closing(Direction.TO_SERVER),
        closing(Direction.TO_CLIENT),
        faithful,
        read.stream().anyMatch(Span::isCut),
        read.stream()
            .map(Span::flow)
            .filter(flow -> !flow.isCovered())
            .map(flow -> flow.side.socket())
            .findFirst()
            .orElse(null));
  }

  private List<Span> spans(Direction direction) {
    return run.sidesOf(connection, direction).stream()
        .map(
            side ->
                side.isSent()
                    ? Objects.requireNonNull(writer(direction)).sent
                    : Objects.requireNonNull(reader(direction)).received)
        .map(flow -> new Span(flow, run.lensOf(connection)))
        .toList();
  }

  private @Nullable End endOf(@Nullable TracedSocket socket, Spool spool) {
    return socket == null || !run.compares(socket)
        ? null
        : new End(socket, run.payloadLimitOf(socket), run.shapedCalls, spool);
  }

  private @Nullable End writer(Direction direction) {
    return direction == Direction.TO_SERVER ? client : server;
  }

  private @Nullable End reader(Direction direction) {
    return direction == Direction.TO_SERVER ? server : client;
  }
}
