package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Finds the calls and the bytes for one socket's places, as its records go by. */
final class Locator {
  private final Deque<Place> sent = new ArrayDeque<>(1);
  private final Deque<Place> received = new ArrayDeque<>(1);
  private final List<Place> numbered = new ArrayList<>();
  private final Deque<Place> unshownSent = new ArrayDeque<>(1);
  private final Deque<Place> unshownReceived = new ArrayDeque<>(1);
  private final boolean isPlaintext;
  private long records;

  Locator(TracedSocket socket) {
    isPlaintext = socket.hasPlaintext();
  }

  /** In order of offset. */
  void add(Place place) {
    if (place.recordNumber != 0) {
      numbered.add(place);
    } else {
      (place.isSent() ? sent : received).add(place);
      (place.isSent() ? unshownSent : unshownReceived).add(place);
    }
  }

  void next(TraceRecord record) {
    records++;
    for (Place place : numbered) {
      if (place.recordNumber == records) {
        place.setCall(record, true);
      }
    }
    if (record.type == (isPlaintext ? RecordType.PLAINTEXT : RecordType.DATA)) {
      show(record);
    }
    if (record.type == RecordType.PLAINTEXT) {
      reach(
          record.value(Values.STREAM_DIRECTION) == Values.SENT ? sent : received,
          record,
          record.value(Values.STREAM_OFFSET) + record.value(Values.DIGEST_LENGTH));
    } else if (!isPlaintext && (record.type.reads() || record.type.writes())) {
      reach(
          record.type.reads() ? received : sent,
          record,
          record.value(Values.IO_OFFSET) + Math.max(0, record.result));
    }
  }

  private static void reach(Deque<Place> waiting, TraceRecord record, long end) {
    while ((record.phase == Phase.RETURN || record.phase == Phase.NOTE)
        && !waiting.isEmpty()
        && waiting.element().offset() < end) {
      waiting.remove().setCall(record, true);
    }
    for (Place place : waiting) {
      if (place.offset() > end) {
        break;
      }
      place.setCall(record, false);
    }
  }

  private void show(TraceRecord data) {
    Deque<Place> unshown =
        data.value(Values.STREAM_DIRECTION) == Values.SENT ? unshownSent : unshownReceived;
    long end = data.value(Values.STREAM_OFFSET) + data.dataLength;
    for (Place place : unshown) {
      if (place.shownStart() >= end) {
        break;
      }
      place.show(data);
    }
    while (!unshown.isEmpty() && unshown.element().shownEnd() <= end) {
      unshown.remove();
    }
  }
}
