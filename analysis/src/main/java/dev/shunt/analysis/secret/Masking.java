package dev.shunt.analysis.secret;

import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Overwrites the credentials in one process's records, which it must be given in their order. */
public final class Masking {
  /** A login takes several messages, and a later one cannot be recognised without the first. */
  private static final long LOGIN_BYTES = 4096;

  private static final class Connection {
    /** Each direction on the wire, and then inside TLS. */
    final @Nullable StreamMask[] masks = new StreamMask[4];

    boolean sends;
    long lastMove;
    boolean moved;

    /** Whether the bytes that a SLOW note would hold can be judged on their own. */
    boolean headStandsAlone;
  }

  private final Map<Long, Connection> connections = new HashMap<>();

  /** Overwrites the credentials in a text that stands alone, such as a request's name. */
  public static void apply(byte[] text) {
    new StreamMask().apply(text, text.length);
  }

  /** No record of this socket follows. */
  public void forget(long socket) {
    connections.remove(socket);
  }

  public void apply(TraceRecord record) {
    switch (record.type) {
      case DATA, PLAINTEXT -> {
        @Nullable StreamMask[] masks = connectionOf(record).masks;
        int index =
            (record.type == RecordType.DATA ? 0 : 2)
                + (record.value(Values.STREAM_DIRECTION) == Values.SENT ? 1 : 0);
        StreamMask mask = Objects.requireNonNullElseGet(masks[index], StreamMask::new);
        masks[index] = mask;
        mask.apply(record.data, record.dataLength);
      }
      case READ, SCATTER, WRITE, GATHER, TRANSFER -> {
        if (record.phase == TraceRecord.Phase.RETURN && record.result > 0) {
          moved(connectionOf(record), record);
        }
      }
      case SLOW -> {
        // It is kept beyond the stored payload too, where what came before it is unknown.
        record.dataLength = connectionOf(record).headStandsAlone ? record.dataLength : 0;
        new StreamMask().apply(record.data, record.dataLength);
      }
      default -> {}
    }
  }

  private Connection connectionOf(TraceRecord record) {
    return connections.computeIfAbsent(record.subject, unknown -> new Connection());
  }

  private static void moved(Connection connection, TraceRecord call) {
    if (!connection.moved || connection.sends != call.type.writes()) {
      connection.headStandsAlone = call.value(Values.IO_OFFSET) >= LOGIN_BYTES;
    } else if (call.time - connection.lastMove > Values.MESSAGE_PAUSE_NANOS) {
      connection.headStandsAlone = false;
    }
    connection.moved = true;
    connection.sends = call.type.writes();
    connection.lastMove = call.time;
  }
}
