package dev.shunt.cli.report;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The stored payload of a page's rows. If it is too much, the longest are cut to one length. */
final class Payloads {
  private static final long MAX_BYTES = 8 << 20;
  private static final byte[] NONE = {};

  /** One direction of a socket, on the wire or inside TLS. */
  record Stream(TracedProcess process, long socket, boolean sent, boolean plaintext) {
    /** Of a note with payload, a read or a write. */
    static Stream of(TracedProcess process, TraceRecord record) {
      boolean sent =
          record.type.holdsPayload()
              ? record.value(Values.STREAM_DIRECTION) == Values.SENT
              : record.type.writes();
      return new Stream(process, record.subject, sent, record.type == RecordType.PLAINTEXT);
    }
  }

  /** Each call's bytes, by the offset just after them. */
  private final Map<Stream, NavigableMap<Long, byte[]>> streams = new HashMap<>();

  private final IdentityHashMap<Step, byte[]> bySteps = new IdentityHashMap<>();

  private Payloads() {}

  static Payloads of(Trace trace, List<Step> steps, Progress progress) throws IOException {
    Payloads payloads = new Payloads();
    List<Step> shortestFirst =
        steps.stream()
            .filter(step -> step.storedBytes() > 0)
            .sorted(Comparator.comparingLong(Step::storedBytes))
            .toList();
    long room = MAX_BYTES;
    for (int i = 0; i < shortestFirst.size(); i++) {
      Step step = shortestFirst.get(i);
      room -=
          payloads.reserve(step, Math.min(step.storedBytes(), room / (shortestFirst.size() - i)));
    }
    if (!shortestFirst.isEmpty()) {
      payloads.fill(
          trace,
          shortestFirst.stream().mapToLong(step -> step.record().time).max().orElse(0),
          progress);
    }
    return payloads;
  }

  byte[] of(Step step) {
    return bySteps.getOrDefault(step, NONE);
  }

  private long reserve(Step step, long length) {
    byte[] bytes = new byte[(int) length];
    long start = step.storedFrom();
    bySteps.put(step, bytes);
    streams
        .computeIfAbsent(Stream.of(step.process(), step.record()), unknown -> new TreeMap<>())
        .put(start + length, bytes);
    return length;
  }

  private void fill(Trace trace, long until, Progress progress) throws IOException {
    try (Events events = trace.events(progress)) {
      while (events.next() && events.record().time <= until) {
        if (events.record().type.holdsPayload()) {
          copy(events.record(), streams.get(Stream.of(events.process(), events.record())));
        }
      }
    }
  }

  /** A note's bytes are all of one call. */
  private static void copy(TraceRecord data, @Nullable NavigableMap<Long, byte[]> calls) {
    long offset = data.value(Values.STREAM_OFFSET);
    Map.Entry<Long, byte[]> call = calls == null ? null : calls.higherEntry(offset);
    long left = call == null ? 0 : call.getKey() - offset;
    if (call != null && left > 0 && left <= call.getValue().length) {
      byte[] bytes = call.getValue();
      System.arraycopy(
          data.data, 0, bytes, bytes.length - (int) left, (int) Math.min(left, data.dataLength));
    }
  }
}
