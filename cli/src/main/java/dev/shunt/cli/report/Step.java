package dev.shunt.cli.report;

import dev.shunt.analysis.Payload;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.cli.io.Calls;
import dev.shunt.cli.io.Escape;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record that earns a row in the sequence diagram.
 *
 * @param storedFrom the offset of the first of the call's bytes that the trace holds
 * @param storedBytes how many it holds
 */
record Step(
    Kind kind, TracedProcess process, TraceRecord record, long storedFrom, long storedBytes) {
  private static final int MAX_FRAMES = 12;
  private static final int MAX_TEXT = 400;

  enum Kind {
    CONNECT,
    WRITE,
    READ,
    END,
    NOTE,
    /** What went into TLS or came out of it. */
    PLAINTEXT,
    ERROR,
    /** It never returned. */
    WAITING
  }

  /**
   * What the page needs. Lanes are indexes of parties, connection 0 is none, and an inbound
   * connection is one that this end accepted.
   */
  record Row(
      Kind kind,
      long time,
      long duration,
      int lane,
      int peer,
      boolean inbound,
      int connection,
      long bytes,
      long ringBytes,
      long offset,
      String call,
      String thread,
      String payload,
      int payloadBytes,
      long storedBytes,
      boolean encrypted,
      boolean sent,
      List<String> stack,
      long skipped,
      long skippedOnConnection) {}

  /** Null for the many records that would only crowd the diagram. */
  static @Nullable Kind kindOf(TraceRecord record) {
    if (record.phase == TraceRecord.Phase.NOTE) {
      return switch (record.type) {
        case CONNECTED -> Kind.CONNECT;
        case PLAINTEXT -> Kind.PLAINTEXT;
        case PAIRING, BLOCKED -> Kind.NOTE;
        default -> null;
      };
    }
    if (record.phase != TraceRecord.Phase.RETURN) {
      return null;
    }
    if (record.result == Values.THROWN) {
      return Kind.ERROR;
    }
    return switch (record.type) {
      case WRITE, GATHER, TRANSFER -> record.result > 0 ? Kind.WRITE : null;
      case READ, SCATTER ->
          record.result > 0
              ? Kind.READ
              : record.result == SocketCalls.END_OF_STREAM ? Kind.NOTE : null;
      case SHUTDOWN ->
          record.value(Values.ARGUMENT) == SocketCalls.SHUT_WRITE ? Kind.END : Kind.NOTE;
      case CLOSE -> Kind.END;
      case BIND, URGENT -> Kind.NOTE;
      default -> null;
    };
  }

  /** What sends stands at its start, since the peer may answer before it returns. */
  long time() {
    return kind == Kind.WRITE || kind == Kind.END ? record.time - record.duration : record.time;
  }

  int connectionNumber() {
    TracedSocket socket = process.socket(record.subject);
    TracedConnection connection = socket == null ? null : socket.connection();
    return connection == null ? 0 : connection.number();
  }

  Row toRow(Parties parties, byte[] payload, long skipped, long skippedOnConnection) {
    TracedSocket socket = process.socket(record.subject);
    TracedConnection connection = socket == null ? null : socket.connection();
    int lane = parties.of(process);
    boolean moved = kind == Kind.WRITE || kind == Kind.READ;
    boolean showsStack = record.type == RecordType.CONNECTED || kind == Kind.WAITING;
    List<String> stack = socket != null && showsStack ? socket.stack() : List.of();
    boolean inbound = connection != null && connection.server() == socket;
    boolean drawnByPeer =
        kind == Kind.CONNECT && inbound && socket != null && socket.otherEnd() != null;
    return new Row(
        drawnByPeer ? Kind.NOTE : kind,
        time(),
        record.duration,
        lane,
        socket == null || connection == null ? lane : parties.peerOf(socket, connection),
        inbound,
        connectionNumber(),
        moved ? record.result : kind == Kind.PLAINTEXT ? record.value(Values.DIGEST_LENGTH) : 0,
        moved ? record.value(Values.IO_RING_BYTES) : 0,
        storedFrom,
        shorten(Calls.describe(record).replaceFirst("^#\\d+ ", "")),
        shorten(process.threadName(record.thread)),
        Payload.escaped(payload),
        payload.length,
        storedBytes,
        moved && socket != null && socket.isEncryptedAt(record.time),
        Payloads.Stream.of(process, record).sent(),
        process.ownCode().excerpt(stack, MAX_FRAMES).stream().map(Step::shorten).toList(),
        skipped,
        skippedOnConnection);
  }

  private static String shorten(String text) {
    return Escape.text(text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "…" : text);
  }
}
