package dev.shunt.core.trace;

import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call in progress. Only the calling thread uses it. */
final class Call {
  final Subject subject;
  final TraceRecord record = new TraceRecord();

  long startTime;

  /** Tells apart results that the record does not, for finding repeats. */
  long resultDetail;

  /** The streak whose counters say that this call is in progress, in place of an ENTER. */
  Subject.@Nullable Streak enteredAs;

  // While it is entered, under the recorder's monitor: its thread, and its place in a list.
  @Nullable Thread enteredBy;
  @Nullable Call earlier;
  @Nullable Call later;

  Call(Subject subject) {
    this.subject = subject;
  }

  Call begin(RecordType type) {
    record.reset(type, TraceRecord.Phase.ENTER, subject.id);
    record.thread = Recorder.currentThread();
    resultDetail = 0;
    enteredAs = null;
    return this;
  }

  Call with(long value) {
    record.add(value);
    return this;
  }

  Call with(String text) {
    record.setText(text);
    return this;
  }

  /** Whether a polling loop might make this call without end. */
  boolean mayRepeat() {
    return switch (record.type) {
      case SOCKET, BIND, LISTEN, CONNECT, URGENT, SHUTDOWN, PRE_CLOSE, CLOSE, INTEREST -> false;
      default -> true;
    };
  }

  boolean madeProgress() {
    RecordType type = record.type;
    return record.result > 0 && (type.reads() || type.writes() || type == RecordType.ACCEPT);
  }

  /** Leaves out sizes and remaining times, which vary within one loop. */
  long signature() {
    long argument =
        switch (record.type) {
          case AWAIT, AWAIT_ASYNC, BLOCKING -> record.value(Values.ARGUMENT);
          case SELECT -> Long.signum(record.value(Values.SELECT_TIMEOUT));
          case GET_OPTION, SET_OPTION -> record.text().hashCode();
          default -> 0;
        };
    return (record.thread << 40) ^ (argument << 8) ^ record.type.code;
  }

  long outcome() {
    return 31 * (31 * resultDetail + record.result) + record.error.hashCode();
  }

  Thread caller() {
    return Objects.requireNonNull(enteredBy);
  }

  boolean awaitsRoom() {
    return record.type.writes() || (record.type == RecordType.AWAIT && !awaitsInput());
  }

  boolean awaitsInput() {
    return record.type.reads()
        || (record.type == RecordType.AWAIT
            && (record.value(Values.AWAIT_EVENT) & SocketCalls.POLL_IN) != 0);
  }
}
