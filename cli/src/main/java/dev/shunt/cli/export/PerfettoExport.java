package dev.shunt.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.format.RecordText;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import dev.shunt.core.text.Text;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;

/**
 * Writes Chrome's JSON trace events: a slice for each call, on its thread's track. Processes and
 * threads are numbered afresh, since pids repeat across containers and thread ids across JVMs.
 */
final class PerfettoExport {
  private record Caller(TracedProcess process, long thread) {}

  private record Track(int process, int thread) {}

  private final JsonWriter json;
  private final Arrows arrows = new Arrows(this::arrow);
  private final Map<TracedProcess, Integer> processNumbers = new HashMap<>();
  private final Map<Caller, Track> tracks = new HashMap<>();
  private long arrowCount;

  PerfettoExport(OutputStream out) {
    json = new JsonWriter(new BufferedWriter(new OutputStreamWriter(out, UTF_8)));
  }

  /** Whether some writes that were read have no arrow. */
  boolean lostArrows() {
    return arrows.overflowed();
  }

  void write(Trace trace, Progress progress) throws IOException {
    json.beginObject().name("displayTimeUnit").value("ns").name("traceEvents").beginArray();
    for (TracedProcess process : trace.processes()) {
      int number = processNumbers.size() + 1;
      processNumbers.put(process, number);
      name("process_name", new Track(number, 0), process.name() + " (pid " + process.pid() + ")");
    }
    OpenCalls open = new OpenCalls();
    try (Events events = trace.events(progress)) {
      while (events.next()) {
        open.accept(events.process(), events.record());
        accept(events.process(), events.record());
      }
    }
    for (OpenCalls.Call call : open.remaining()) {
      unfinished(call.process(), call.record(), trace.lastTime());
    }
    json.endArray().endObject().flush();
  }

  private void accept(TracedProcess process, TraceRecord record) throws IOException {
    switch (record.phase) {
      case RETURN -> returned(process, record);
      case REPEAT -> {
        if (record.repeats > 0) {
          instant(process, record, " repeats " + record.repeats + " times");
        }
      }
      case NOTE -> {
        switch (record.type) {
          case CONNECTED, PAIRING, GATE, BLOCKED -> instant(process, record, "");
          default -> {}
        }
      }
      case ENTER -> {}
    }
  }

  private void returned(TracedProcess process, TraceRecord call) throws IOException {
    long start = call.time - call.duration;
    boolean moved = call.result > 0 && (call.type.reads() || call.type.writes());
    String path = call.value(Values.IO_RING_BYTES) > 0 ? " (ring)" : " (tcp)";
    slice(process, call, start, call.time, moved ? path : "");
    TracedSocket socket = process.socket(call.subject);
    if (moved && socket != null) {
      // Viewers bind an arrow to the slice that encloses its time.
      long margin = Math.min(1, call.duration / 2);
      if (call.type.writes()) {
        arrows.wrote(socket, anchor(process, call, start + margin, call.result));
      } else {
        arrows.read(socket, anchor(process, call, call.time - margin, call.result));
      }
    }
  }

  private void unfinished(TracedProcess process, TraceRecord call, long end) throws IOException {
    // A slice of no length would hide the very call that hangs.
    slice(process, call, call.time, Math.max(end, call.time) + end / 20, " (never returned)");
    TracedSocket socket = process.socket(call.subject);
    if (call.type.writes() && socket != null) {
      arrows.wrote(socket, anchor(process, call, call.time + 1, call.value(Values.IO_LENGTH)));
    }
  }

  private Arrows.Anchor anchor(TracedProcess process, TraceRecord call, long time, long bytes)
      throws IOException {
    Track track = track(process, call.thread);
    long offset = call.value(Values.IO_OFFSET);
    return new Arrows.Anchor(track.process(), track.thread(), time, offset, offset + bytes);
  }

  private void slice(TracedProcess process, TraceRecord call, long start, long end, String remark)
      throws IOException {
    begin("X", call.type.label + remark, track(process, call.thread), start);
    json.name("dur").jsonValue(micros(end - start));
    endWithDetails(process, call);
  }

  private void instant(TracedProcess process, TraceRecord record, String remark)
      throws IOException {
    begin("i", record.type.label + remark, track(process, record.thread), record.time);
    json.name("s").value("t");
    endWithDetails(process, record);
  }

  private void endWithDetails(TracedProcess process, TraceRecord record) throws IOException {
    json.name("args").beginObject().name("call").value(RecordText.describe(record));
    TracedSocket socket = process.socket(record.subject);
    TracedConnection connection = socket == null ? null : socket.connection();
    if (connection != null) {
      json.name("connection").value(connection.label());
    }
    if (record.phase == TraceRecord.Phase.REPEAT) {
      json.name("until_us").jsonValue(micros(record.lastRepeatTime));
    }
    json.endObject().endObject();
  }

  private void arrow(Arrows.Anchor write, Arrows.Anchor read) throws IOException {
    arrowCount++;
    begin("s", "bytes", new Track(write.process(), write.track()), write.time());
    json.name("id").value(arrowCount).endObject();
    begin("f", "bytes", new Track(read.process(), read.track()), read.time());
    json.name("id").value(arrowCount).name("bp").value("e").endObject();
  }

  private Track track(TracedProcess process, long thread) throws IOException {
    Caller caller = new Caller(process, thread);
    Track track = tracks.get(caller);
    if (track == null) {
      int number = processNumbers.size() + tracks.size() + 1;
      track = new Track(processNumbers.getOrDefault(process, 0), number);
      tracks.put(caller, track);
      name("thread_name", track, process.threadName(thread));
    }
    return track;
  }

  private void name(String kind, Track track, String name) throws IOException {
    begin("M", kind, track, 0);
    json.name("args").beginObject().name("name").value(Text.printable(name));
    json.endObject().endObject();
  }

  private void begin(String phase, String name, Track track, long time) throws IOException {
    json.beginObject().name("ph").value(phase).name("cat").value("shunt").name("name").value(name);
    json.name("pid").value(track.process()).name("tid").value(track.thread());
    json.name("ts").jsonValue(micros(time));
  }

  private static String micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3).toPlainString();
  }
}
