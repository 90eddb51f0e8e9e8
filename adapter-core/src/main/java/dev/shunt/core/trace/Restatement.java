package dev.shunt.core.trace;

import dev.shunt.core.Host;
import dev.shunt.core.Registration;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.TraceWriter;
import dev.shunt.core.format.Values;
import java.io.IOException;

/**
 * Begins a later part of a rolling trace with all that a reader needs if the earlier ones are gone.
 * It runs under the recorder's monitor, in the middle of another record.
 */
final class Restatement {
  /** Those of a call's ENTER. Its thread may be adding more. */
  private static final int ENTER_VALUES = 4;

  private final Tracer tracer;
  private final Host host;
  private final TraceRecord record = new TraceRecord();

  Restatement(Tracer tracer, Host host) {
    this.tracer = tracer;
    this.host = host;
  }

  void write(TraceWriter file, int part, long now) throws IOException {
    record.time = now;
    record.thread = 0;
    file.append(tracer.describeProcess(record.reset(RecordType.PROCESS, Phase.NOTE, 0), part));
    for (TcpSocket socket : host.sockets().snapshot()) {
      SocketSubject subject = tracer.knownSubjectOf(socket);
      if (subject != null && socket.isEstablished()) {
        record.reset(RecordType.CONNECTED, Phase.NOTE, subject.id).add(Values.ROLE_FOUND).add(0);
        file.append(record.add(subject.serves ? 1 : 0).setText(Tracer.endpointsOf(socket)));
        writeKeys(file, socket, subject);
        subject.turn.forgetNotes();
      }
    }
    writeCalls(file, false);
    record.thread = 0;
    file.append(record.reset(RecordType.RESTATED, Phase.NOTE, 0));
    writeCalls(file, true);
  }

  private void writeKeys(TraceWriter file, TcpSocket socket, Subject subject) throws IOException {
    for (Registration key : socket.registrations()) {
      Call select = tracer.knownCallOf(key.selection);
      if (select != null && key.isValid()) {
        record.reset(RecordType.INTEREST, Phase.RETURN, subject.id).add(select.subject.id);
        file.append(record.add(key.interests()));
      }
    }
  }

  /**
   * @param counted whether to write those that the earlier part only counted, and so lacks
   */
  private void writeCalls(TraceWriter file, boolean counted) throws IOException {
    for (Call call : tracer.recorder.callsInProgress()) {
      if ((call.enteredAs != null) == counted) {
        record.thread = call.record.thread;
        file.append(
            record.reset(RecordType.THREAD, Phase.NOTE, 0).setText(call.caller().getName()));
        record.reset(call.record.type, Phase.ENTER, call.subject.id);
        for (int i = 0; i < Math.min(ENTER_VALUES, call.record.valueCount()); i++) {
          record.add(call.record.value(i));
        }
        file.append(record);
        call.enteredAs = null;
      }
    }
  }
}
