package dev.shunt.cli.diff;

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
  private long records;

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
    if (record.type == RecordType.DATA) {
      show(record);
    }
    if (!record.type.reads() && !record.type.writes()) {
      return;
    }
    Deque<Place> waiting = record.type.reads() ? received : sent;
    long end = record.value(Values.IO_OFFSET) + Math.max(0, record.result);
    while (record.phase == Phase.RETURN && !waiting.isEmpty() && waiting.element().offset() < end) {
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
