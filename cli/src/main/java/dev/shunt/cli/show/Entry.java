package dev.shunt.cli.show;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import org.jspecify.annotations.Nullable;

/** One line of the listing: a call with its payload, or a note. */
final class Entry {
  static final byte[] NO_PAYLOAD = {};

  final TracedProcess process;
  final @Nullable TracedSocket socket;
  final long time;

  /** A call's ENTER, until its return takes the place. */
  TraceRecord record;

  byte[] payload = NO_PAYLOAD;

  /** The payload with its credentials, if a search needs it. It is never printed. */
  byte[] searched = NO_PAYLOAD;

  /** Whether it may yet change or be dropped. */
  boolean pending;

  boolean dropped;

  /** Whether the trace ends inside this call. */
  boolean neverReturned;

  Entry(TracedProcess process, @Nullable TracedSocket socket, TraceRecord record) {
    this.process = process;
    this.socket = socket;
    this.record = record;
    this.time = record.time;
  }

  @Nullable TracedConnection connection() {
    return socket == null ? null : socket.connection();
  }

  boolean movedBytes() {
    return record.phase == Phase.RETURN
        && record.result > 0
        && (record.type.reads() || record.type.writes());
  }

  /** Where its payload begins, and how long that was. */
  long offset() {
    return record.value(
        record.type == RecordType.PLAINTEXT ? Values.STREAM_OFFSET : Values.IO_OFFSET);
  }

  long length() {
    return record.type == RecordType.PLAINTEXT ? record.value(Values.DIGEST_LENGTH) : record.result;
  }

  boolean movedCiphertext() {
    return movedBytes() && socket != null && socket.isEncryptedAt(record.time);
  }
}
