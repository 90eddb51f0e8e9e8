package dev.shunt.cli.report;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.cli.export.OpenCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A run in time order.
 *
 * @param tcpBytes what was sent over TCP in each equal slice of the run
 */
record Sequence(List<Step.Row> rows, long calls, List<Long> tcpBytes, List<Long> ringBytes) {

  private static final int SLICES = 120;
  private static final int MAX_WAITING = 2000;

  /** What the trace holds of the call in progress on a stream. */
  private record Stored(long from, long bytes) {
    Stored followedBy(Stored more) {
      return new Stored(from, bytes + more.bytes);
    }
  }

  static Sequence of(Trace trace, Parties parties, Excerpt<Step> excerpt, Progress progress)
      throws IOException {
    Pass pass = new Pass(trace.lastTime(), excerpt);
    try (Events events = trace.events(progress)) {
      while (events.next()) {
        pass.accept(events);
      }
    }
    List<Step.Row> rows = new ArrayList<>();
    List<Excerpt.Kept<Step>> excerpted = pass.excerpt.finish();
    Payloads payloads =
        Payloads.of(trace, excerpted.stream().map(Excerpt.Kept::item).toList(), progress);
    for (Excerpt.Kept<Step> kept : excerpted) {
      rows.add(
          kept.item()
              .toRow(
                  parties, payloads.of(kept.item()), kept.skipped(), kept.skippedOnConnection()));
    }
    rows.sort(Comparator.comparingLong(Step.Row::time));
    // These stand last, since they lasted to the end.
    List<OpenCalls.Call> open = pass.open.remaining();
    int skipped = Math.max(0, open.size() - MAX_WAITING);
    for (OpenCalls.Call call : open.subList(skipped, open.size())) {
      Step step = new Step(Step.Kind.WAITING, call.process(), call.record(), 0, 0);
      rows.add(step.toRow(parties, payloads.of(step), skipped, 0));
      skipped = 0;
    }
    return new Sequence(
        rows,
        pass.calls + open.size(),
        Arrays.stream(pass.tcpBytes).boxed().toList(),
        Arrays.stream(pass.ringBytes).boxed().toList());
  }

  private static final class Pass {
    final Excerpt<Step> excerpt;
    final OpenCalls open = new OpenCalls();
    final Map<Payloads.Stream, Stored> stored = new HashMap<>();
    final long[] tcpBytes = new long[SLICES];
    final long[] ringBytes = new long[SLICES];
    final long sliceNanos;
    long calls;

    Pass(long duration, Excerpt<Step> excerpt) {
      this.excerpt = excerpt;
      sliceNanos = Math.max(0, duration) / SLICES + 1;
    }

    void accept(Events events) {
      TraceRecord record = events.record();
      TracedSocket socket = events.socket();
      open.accept(events.process(), record);
      calls += record.phase == TraceRecord.Phase.RETURN ? 1 : record.repeats;
      if (record.type == RecordType.DATA && socket != null && !socket.isEncryptedAt(record.time)) {
        stored.merge(
            Payloads.Stream.of(events.process(), record),
            new Stored(record.value(Values.STREAM_OFFSET), record.dataLength),
            Stored::followedBy);
      }
      Step.Kind kind = Step.kindOf(record);
      if (kind == null) {
        return;
      }
      Stored own =
          kind == Step.Kind.PLAINTEXT
              ? new Stored(record.value(Values.STREAM_OFFSET), record.dataLength)
              : null;
      if (socket != null && (kind == Step.Kind.WRITE || kind == Step.Kind.READ)) {
        own = stored.remove(Payloads.Stream.of(events.process(), record));
        if (kind == Step.Kind.WRITE || socket.otherEnd() == null) {
          count(record);
        }
      }
      Step step =
          new Step(
              kind,
              events.process(),
              record.copy(),
              own == null ? 0 : own.from,
              own == null ? 0 : own.bytes);
      excerpt.add(step, step.connectionNumber(), record.time);
    }

    private void count(TraceRecord call) {
      int slice = (int) Math.max(0, Math.min(SLICES - 1, call.time / sliceNanos));
      ringBytes[slice] += call.value(Values.IO_RING_BYTES);
      tcpBytes[slice] += call.result - call.value(Values.IO_RING_BYTES);
    }
  }
}
