package dev.shunt.cli.show;

import com.google.gson.stream.JsonWriter;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.analysis.request.Durations;
import dev.shunt.analysis.request.Peer;
import dev.shunt.analysis.request.Request;
import dev.shunt.analysis.request.Shape;
import dev.shunt.analysis.request.Timing;
import dev.shunt.cli.io.Escape;
import dev.shunt.core.format.RecordText;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a trace, for programs. */
final class ShowJson {
  private final JsonWriter json;

  ShowJson(JsonWriter json) {
    this.json = json;
  }

  void write(TracedProcess process) throws IOException {
    json.beginObject();
    json.name("name").value(process.name());
    json.name("pid").value(process.pid());
    json.name("agent").value(process.property("agent"));
    json.name("java").value(process.property("java"));
    json.name("file").value(process.file().toString());
    json.name("attached").value(process.wasAttached());
    json.name("ending").value(process.ending().name().toLowerCase(Locale.ROOT).replace('_', '-'));
    json.name("complete").value(process.ending().isComplete());
    json.endObject();
  }

  void write(TracedConnection connection) throws IOException {
    json.beginObject();
    json.name("connection").value(connection.label());
    json.name("clientEndpoint").value(connection.clientEndpoint());
    json.name("serverEndpoint").value(connection.serverEndpoint());
    writeEnd("client", connection.client());
    writeEnd("server", connection.server());
    json.endObject();
  }

  void write(Timing timing) throws IOException {
    Peer peer = timing.peer();
    Durations all = timing.durations();
    json.beginObject()
        .name("process")
        .value(peer.process().name())
        .name("pid")
        .value(peer.process().pid());
    json.name("role")
        .value(peer.isServed() ? "server" : "client")
        .name("serverEndpoint")
        .value(peer.endpoint());
    json.name("exchanges").value(all.count()).name("unfinished").value(timing.unfinished());
    json.name("total").value(all.total());
    json.name("median").value(all.median()).name("p99").value(all.at(99));
    json.name("slowest").beginArray();
    for (Request slow : timing.slowest()) {
      byte[] head = slow.head();
      json.beginObject().name("time").value(slow.askedTime()).name("duration").value(slow.nanos());
      json.name("finished").value(slow.isFinished());
      json.name("firstByte").value(slow.isAnswered() ? Long.valueOf(slow.firstByteNanos()) : null);
      json.name("connection")
          .value(slow.connection().label())
          .name("thread")
          .value(peer.process().threadName(slow.thread()));
      json.name("bytes")
          .value(slow.bytes(Direction.TO_SERVER))
          .name("payload")
          .value(Escape.hex(head, 0, head.length));
      json.name("name")
          .value(slow.name())
          .name("status")
          .value(slow.status().isEmpty() ? null : slow.status());
      json.name("line").value(slow.line().orElse(null)).endObject();
    }
    json.endArray().name("shapes").beginArray();
    for (Shape shape : timing.shapes()) {
      write(shape);
    }
    json.endArray().endObject();
  }

  private void write(Shape shape) throws IOException {
    Durations all = shape.durations();
    Protocol protocol = shape.protocol();
    json.beginObject()
        .name("shape")
        .value(shape.name())
        .name("protocol")
        .value(protocol == null ? null : protocol.label);
    json.name("count")
        .value(all.count())
        .name("failed")
        .value(shape.failed())
        .name("unfinished")
        .value(shape.unfinished());
    json.name("total")
        .value(all.total())
        .name("median")
        .value(all.median())
        .name("p99")
        .value(all.at(99));
    json.name("line").value(shape.line().orElse(null)).name("statuses").beginObject();
    for (Map.Entry<String, Long> status : shape.statuses().entrySet()) {
      json.name(status.getKey()).value(status.getValue());
    }
    json.endObject().name("caused").beginArray();
    for (Map.Entry<Shape, Shape.Errand> errand : shape.errands()) {
      json.beginObject()
          .name("serverEndpoint")
          .value(errand.getKey().peer().endpoint())
          .name("shape")
          .value(errand.getKey().name());
      json.name("count")
          .value(errand.getValue().count())
          .name("total")
          .value(errand.getValue().nanos())
          .endObject();
    }
    json.endArray().endObject();
  }

  void write(Entry entry) throws IOException {
    TraceRecord record = entry.record;
    TracedConnection connection = entry.connection();
    json.beginObject();
    json.name("time").value(entry.time);
    json.name("process").value(entry.process.name());
    json.name("pid").value(entry.process.pid());
    json.name("thread").value(entry.process.threadName(record.thread));
    json.name("connection").value(connection == null ? null : connection.label());
    json.name("call").value(record.type.label);
    json.name("phase").value(record.phase.name().toLowerCase(Locale.ROOT));
    json.name("text").value(RecordText.describe(record));
    if (record.phase == Phase.RETURN || record.phase == Phase.REPEAT) {
      json.name("duration").value(record.duration);
      json.name("result").value(record.result);
    }
    if (!record.error.isEmpty()) {
      json.name("error").value(record.error);
    }
    if (record.phase == Phase.REPEAT) {
      json.name("repeats").value(record.repeats);
    }
    if (entry.neverReturned) {
      json.name("neverReturned").value(true);
    }
    if (entry.movedBytes()) {
      json.name("offset").value(record.value(Values.IO_OFFSET));
      json.name("ringBytes").value(record.value(Values.IO_RING_BYTES));
      json.name("payload").value(Escape.hex(entry.payload, 0, entry.payload.length));
    } else if (record.type == RecordType.PLAINTEXT) {
      json.name("offset")
          .value(entry.offset())
          .name("payload")
          .value(Escape.hex(entry.payload, 0, entry.payload.length));
    }
    json.endObject();
  }

  private void writeEnd(String side, @Nullable TracedSocket end) throws IOException {
    json.name(side);
    if (end == null) {
      json.nullValue();
      return;
    }
    json.beginObject();
    json.name("process").value(end.process().name());
    json.name("pid").value(end.process().pid());
    json.name("opened").value(end.connectedTime());
    json.name("closed")
        .value(end.closedTime() == Long.MAX_VALUE ? null : Long.valueOf(end.closedTime()));
    json.name("pairing").value(end.pairing());
    writeTotals("sent", end.sent());
    writeTotals("received", end.received());
    json.name("stack").beginArray();
    for (String frame : end.stack()) {
      json.value(frame);
    }
    json.endArray().endObject();
  }

  private void writeTotals(String name, TracedSocket.Totals totals) throws IOException {
    json.name(name).beginObject();
    json.name("bytes").value(totals.bytes());
    json.name("ringBytes").value(totals.ringBytes());
    json.name("calls").value(totals.calls());
    json.endObject();
  }
}
