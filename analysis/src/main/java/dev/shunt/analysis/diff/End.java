package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import java.util.Set;

/** One end of a connection, gathered from its records. */
final class End {
  final TracedSocket socket;
  final Flow sent;
  final Flow received;

  /** The calls that set it up and shut it down. */
  final Shapes controls;

  boolean shutOutput;
  boolean closed;
  boolean sawEndOfStream;
  boolean readFailed;
  boolean writeFailed;
  boolean insideRead;

  private final Set<RecordType> shapedCalls;
  private long records;
  private boolean shutInput;

  End(TracedSocket socket, long payloadLimit, Set<RecordType> shapedCalls, Spool spool) {
    this.socket = socket;
    this.shapedCalls = shapedCalls;
    this.sent = new Flow(new Side(socket, true, payloadLimit), spool);
    this.received = new Flow(new Side(socket, false, payloadLimit), spool);
    this.controls = new Shapes(spool);
  }

  /** Whether it will read no more, by its own choice. */
  boolean isGone() {
    return closed || socket.process().ending() == TracedProcess.Ending.EXITED;
  }

  boolean hasFinishedWriting() {
    return shutOutput || isGone();
  }

  void add(TraceRecord record) {
    records++;
    if (socket.hasPlaintext()
        && (record.type == RecordType.DATA || record.type == RecordType.DIGEST)) {
      return;
    }
    switch (record.type) {
      case DATA -> flowOf(record).addPayload(record);
      case PLAINTEXT -> flowOf(record).addPlaintext(record);
      case DIGEST -> flowOf(record).addDigest(record);
      case READ, SCATTER -> read(record);
      case WRITE, GATHER, TRANSFER -> write(record);
      case AWAIT -> {
        if (record.value(Values.AWAIT_EVENT) == SocketCalls.POLL_IN) {
          insideRead = record.phase == Phase.ENTER || record.insideRepeat;
        }
      }
      case PRE_CLOSE -> closed = true;
      case CLOSE, SHUTDOWN, SET_OPTION, URGENT -> control(record);
      default -> {}
    }
  }

  private Flow flowOf(TraceRecord note) {
    return note.value(Values.STREAM_DIRECTION) == Values.SENT ? sent : received;
  }

  private void control(TraceRecord call) {
    boolean input = call.value(Values.ARGUMENT) == SocketCalls.SHUT_READ;
    closed |= call.type == RecordType.CLOSE;
    shutInput |= call.type == RecordType.SHUTDOWN && input;
    shutOutput |= call.type == RecordType.SHUTDOWN && !input;
    if (call.phase == Phase.RETURN) {
      addShape(controls, call);
    }
  }

  private void read(TraceRecord call) {
    insideRead = call.phase == Phase.ENTER || call.insideRepeat;
    if (call.phase != Phase.RETURN) {
      return;
    }
    if (call.result > 0) {

      moved(received, call);
    } else if (!closed && !shutInput) {
      sawEndOfStream |= call.result == SocketCalls.END_OF_STREAM;
      readFailed |= call.result == Values.THROWN;
    }
  }

  private void write(TraceRecord call) {
    if (call.phase == Phase.RETURN) {
      writeFailed |= call.result == Values.THROWN && !closed;
      if (call.result > 0) {
        moved(sent, call);
      }
    }
  }

  private void moved(Flow flow, TraceRecord call) {
    if (!socket.hasPlaintext()) {
      flow.noteUnfinishedBlock(
          call.value(Values.IO_OFFSET) + call.result, call.value(Values.IO_DIGEST));
    }
    addShape(flow.shapes, call);
  }

  private void addShape(Shapes shapes, TraceRecord call) {
    if (shapedCalls.contains(call.type)) {
      shapes.add(call, records);
    }
  }
}
