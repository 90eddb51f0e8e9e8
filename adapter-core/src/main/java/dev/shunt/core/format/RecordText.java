package dev.shunt.core.format;

import static dev.shunt.core.format.Values.ARGUMENT;

import dev.shunt.core.SocketCalls;
import dev.shunt.core.text.Text;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;
import java.util.List;

/** A record in words, such as {@code #3 read 8192 = 64 at 128 via ring}. */
public final class RecordText {
  private static final List<String> GATE_STATES =
      List.of("SHUT", "INVITED", "OPEN", "SEALED", "RETIRED");

  private RecordText() {}

  /** Safe to print. It leaves out the time, the thread and the payload. */
  public static String describe(TraceRecord record) {
    String arguments = arguments(record);
    return Text.printable(
        (record.subject == 0 ? "" : "#" + record.subject + " ")
            + record.type.label
            + (arguments.isEmpty() ? "" : " " + arguments)
            + (record.hasResult() ? outcome(record) : ""));
  }

  /** Such as {@code read+write}, for {@code SelectionKey.OP_*} bits. */
  public static String interests(long ops) {
    if (ops < 0) {
      return "cancelled";
    }
    int[] bits = {
      SelectionKey.OP_READ, SelectionKey.OP_WRITE, SelectionKey.OP_CONNECT, SelectionKey.OP_ACCEPT
    };
    return names(ops, bits, "read", "write", "connect", "accept");
  }

  /** Such as {@code in+out}, for {@code poll} bits. */
  public static String events(long pollBits) {
    int[] bits = {
      SocketCalls.POLL_IN,
      SocketCalls.POLL_OUT,
      SocketCalls.POLL_ERROR,
      SocketCalls.POLL_HANG_UP,
      SocketCalls.POLL_PEER_END
    };
    return names(pollBits, bits, "in", "out", "error", "hang-up", "peer-end");
  }

  public static String gateState(long state) {
    return state >= 0 && state < GATE_STATES.size() ? GATE_STATES.get((int) state) : "DAMAGED";
  }

  private static String arguments(TraceRecord record) {
    return switch (record.type) {
      case READ, WRITE, TRANSFER -> Long.toString(record.value(Values.IO_LENGTH));
      case SCATTER, GATHER ->
          record.value(Values.IO_LENGTH) + " in " + record.value(Values.IO_PIECES) + " buffers";
      case LISTEN, URGENT -> Long.toString(record.value(ARGUMENT));
      case BLOCKING -> record.value(ARGUMENT) == 0 ? "off" : "on";
      case SHUTDOWN -> record.value(ARGUMENT) == SocketCalls.SHUT_READ ? "input" : "output";
      case AWAIT_ASYNC -> events(record.value(ARGUMENT));
      case AWAIT ->
          events(record.value(Values.AWAIT_EVENT))
              + limit(record.value(Values.AWAIT_NANOS) / 1_000_000);
      case INTEREST ->
          interests(record.value(Values.INTEREST_OPS))
              + " on selector #"
              + record.value(Values.INTEREST_SELECTOR);
      case SELECT ->
          record.value(Values.SELECT_TIMEOUT) == 0
              ? "now"
              : limit(record.value(Values.SELECT_TIMEOUT)).strip();
      case CONNECTED -> record.text().replace(" ", " to ");
      case GATE ->
          gateState(record.value(Values.GATE_STATE))
              + (" tail "
                  + record.value(Values.GATE_TAIL)
                  + " head "
                  + record.value(Values.GATE_HEAD))
              + (" tcp-due " + record.value(Values.GATE_TCP_DUE));
      case PIECE ->
          record.value(Values.PIECE_LENGTH)
              + " = "
              + record.value(Values.PIECE_RESULT)
              + via(record.value(Values.PIECE_RESULT), record.value(Values.PIECE_RING_BYTES));
      case PLAINTEXT ->
          (record.value(Values.STREAM_DIRECTION) == Values.SENT ? "sent " : "received ")
              + record.value(Values.DIGEST_LENGTH)
              + " at "
              + record.value(Values.STREAM_OFFSET);
      case LAG -> record.value(Values.LAG_BEHIND) == 0 ? "is over" : "behind the latest request";
      case DATA, DIGEST -> "at " + record.value(Values.STREAM_OFFSET);
      default -> record.text();
    };
  }

  private static String outcome(TraceRecord record) {
    if (record.result == Values.THROWN) {
      return " threw " + record.error;
    }
    if (record.result < 0) {
      return " = " + status(record);
    }
    if (record.type.reads() || record.type.writes()) {

      return " = "
          + record.result
          + " at "
          + record.value(Values.IO_OFFSET)
          + via(record.result, record.value(Values.IO_RING_BYTES));
    }
    return switch (record.type) {
      case AVAILABLE -> " = " + record.result;
      case CONNECT, FINISH_CONNECT -> " = connected";
      case SELECT -> " = " + readySet(record);
      default -> "";
    };
  }

  private static String via(long bytes, long ringBytes) {
    return ringBytes == 0 ? " via tcp" : ringBytes == bytes ? " via ring" : " via ring and tcp";
  }

  private static String status(TraceRecord record) {
    if (record.result == SocketCalls.WOULD_BLOCK) {
      return record.type == RecordType.CONNECT || record.type == RecordType.FINISH_CONNECT
          ? "pending"
          : "would block";
    }
    if (record.result == SocketCalls.END_OF_STREAM) {
      return "end of stream";
    }
    return record.result == SocketCalls.INTERRUPTED ? "interrupted" : "status " + record.result;
  }

  private static String readySet(TraceRecord record) {
    List<String> keys = new ArrayList<>();
    for (int i = Values.SELECT_READY; i + 1 < record.valueCount(); i += 2) {
      keys.add(
          (record.value(i) == 0 ? "other" : "#" + record.value(i))
              + " "
              + events(record.value(i + 1)));
    }
    return keys.isEmpty() ? "nothing" : String.join(", ", keys);
  }

  private static String limit(long millis) {
    return millis > 0 ? " up to " + millis + " ms" : "";
  }

  private static String names(long set, int[] bits, String... names) {
    List<String> found = new ArrayList<>();
    for (int i = 0; i < bits.length; i++) {
      if ((set & bits[i]) != 0) {
        found.add(names[i]);
      }
    }
    return found.isEmpty() ? "none" : String.join("+", found);
  }
}
