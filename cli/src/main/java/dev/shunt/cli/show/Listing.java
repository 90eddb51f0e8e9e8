package dev.shunt.cli.show;

import dev.shunt.analysis.model.Events;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.cli.io.Calls;
import dev.shunt.cli.io.Filter;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into one entry for each call. A call that a peer can see stands where it began, and
 * so before its effect; any other stands where it returned. One that outlasts the window of entries
 * held back stands in both places.
 */
final class Listing {
  /** Takes the entries in time order. */
  @FunctionalInterface
  interface Sink {
    void accept(Entry entry) throws IOException;
  }

  private static final int WINDOW_ENTRIES = 4096;
  private static final int WINDOW_BYTES = 16 << 20;

  private record ThreadKey(TracedProcess process, long thread) {}

  /** What a thread is in the middle of. */
  private static final class Activity {
    final Map<RecordType, Entry> entered = new EnumMap<>(RecordType.class);
    byte[] payload = Entry.NO_PAYLOAD;
    byte[] searched = Entry.NO_PAYLOAD;
  }

  private final Filter filter;
  private final Set<RecordType> calls;
  private final boolean waitsAreReads;
  private final int payloadLimit;
  private final int searchLimit;
  private final Sink sink;
  private final Set<TracedSocket> selectedSockets = new HashSet<>();
  private final Map<ThreadKey, Activity> activities = new HashMap<>();
  private final Deque<Entry> window = new ArrayDeque<>();
  private long windowBytes;

  Listing(Filter filter, boolean waitsAreReads, int payloadLimit, int searchLimit, Sink sink) {
    this.searchLimit = searchLimit;
    this.waitsAreReads = waitsAreReads;
    this.filter = filter;
    this.calls = filter.calls();
    this.payloadLimit = payloadLimit;
    this.sink = sink;
  }

  /** Returns the calls whose beginning was listed on its own, and that never returned. */
  List<Entry> list(Trace trace, Progress progress) throws IOException {
    for (TracedProcess process : trace.processes()) {
      for (TracedSocket socket : process.sockets()) {
        TracedConnection connection = socket.connection();
        if (connection != null && filter.narrowsConnections() && filter.selects(connection)) {
          selectedSockets.add(socket);
        }
      }
    }
    try (Events events =
        trace.events(trace.processes().stream().filter(filter::selects).toList(), progress)) {
      while (events.next()) {
        TracedSocket socket = events.socket();
        if (!filter.narrowsConnections()
            || selectedSockets.contains(socket)
            || findsSelectedReady(events)) {
          take(events, socket);
          release();
        }
      }
    }
    List<Entry> unfinished = new ArrayList<>();
    for (Activity activity : activities.values()) {
      for (Entry entry : activity.entered.values()) {
        entry.neverReturned = true;
        if (!entry.pending) {
          unfinished.add(entry);
        }
        entry.pending = false;
      }
    }
    release();
    unfinished.sort(Comparator.comparingLong(entry -> entry.time));
    return unfinished;
  }

  private boolean findsSelectedReady(Events events) {
    TraceRecord record = events.record();
    for (int i = Values.SELECT_READY;
        record.type == RecordType.SELECT && i < record.valueCount();
        i += 2) {
      if (selectedSockets.contains(events.process().socket(record.value(i)))) {
        return true;
      }
    }
    return false;
  }

  private void take(Events events, @Nullable TracedSocket socket) {
    TracedProcess process = events.process();
    TraceRecord record = events.record();
    if (record.type == RecordType.DATA) {
      Activity activity = activityOf(process, record);
      activity.payload = extended(activity.payload, record.data, record.dataLength, payloadLimit);
      activity.searched =
          extended(activity.searched, events.realPayload(), record.dataLength, searchLimit);
    } else if (record.phase == Phase.RETURN) {
      returned(process, socket, record);
    } else if (isWanted(record)
        && (record.phase != Phase.REPEAT || record.repeats > 0 || record.insideRepeat)) {
      Entry entry = new Entry(process, socket, record.copy());
      if (record.type == RecordType.PLAINTEXT) {
        entry.payload = extended(Entry.NO_PAYLOAD, record.data, record.dataLength, payloadLimit);
        entry.searched =
            extended(Entry.NO_PAYLOAD, events.realPayload(), record.dataLength, searchLimit);
      }
      entry.neverReturned = record.insideRepeat;
      entry.pending = record.phase == Phase.ENTER;
      if (entry.pending) {
        Entry abandoned = activityOf(process, record).entered.put(record.type, entry);
        if (abandoned != null) {
          abandoned.pending = false;
        }
      }
      add(entry);
    }
  }

  private void returned(TracedProcess process, @Nullable TracedSocket socket, TraceRecord record) {
    ThreadKey key = new ThreadKey(process, record.thread);
    Activity activity = activities.get(key);
    Entry begun = activity == null ? null : activity.entered.remove(record.type);
    byte[] payload = activity == null ? Entry.NO_PAYLOAD : activity.payload;
    byte[] searched = activity == null ? Entry.NO_PAYLOAD : activity.searched;
    if (activity != null) {
      activity.payload = Entry.NO_PAYLOAD;
      activity.searched = Entry.NO_PAYLOAD;
      if (activity.entered.isEmpty()) {
        activities.remove(key);
      }
    }
    if (begun != null && begun.pending) {
      begun.pending = false;
      begun.dropped = !isSeenByPeer(record.type);
      if (!begun.dropped) {
        begun.record = record.copy();
        begun.payload = payload;
        begun.searched = searched;
        windowBytes += payload.length + searched.length;
        return;
      }
    }
    if (isWanted(record)) {
      Entry entry = new Entry(process, socket, record.copy());
      entry.payload = payload;
      entry.searched = searched;
      add(entry);
    }
  }

  private boolean isWanted(TraceRecord record) {
    return calls.contains(record.type)
        || (waitsAreReads && calls.contains(RecordType.READ) && Calls.isReadsWait(record));
  }

  private Activity activityOf(TracedProcess process, TraceRecord record) {
    return activities.computeIfAbsent(
        new ThreadKey(process, record.thread), unused -> new Activity());
  }

  private static byte[] extended(byte[] held, byte[] data, int length, int limit) {
    int more = Math.min(length, limit - held.length);
    if (more <= 0) {
      return held;
    }
    byte[] longer = Arrays.copyOf(held, held.length + more);
    System.arraycopy(data, 0, longer, held.length, more);
    return longer;
  }

  private void add(Entry entry) {
    window.add(entry);
    windowBytes += weightOf(entry);
  }

  private void release() throws IOException {
    while (!window.isEmpty()
        && (!window.element().pending
            || window.size() > WINDOW_ENTRIES
            || windowBytes > WINDOW_BYTES)) {
      Entry entry = window.remove();
      windowBytes = window.isEmpty() ? 0 : windowBytes - weightOf(entry);
      entry.pending = false;
      if (!entry.dropped) {
        sink.accept(entry);
      }
    }
  }

  private static long weightOf(Entry entry) {
    return (long) entry.payload.length
        + entry.searched.length
        + entry.record.dataLength
        + (long) Long.BYTES * entry.record.valueCount();
  }

  private static boolean isSeenByPeer(RecordType type) {
    return switch (type) {
      case WRITE, GATHER, TRANSFER, URGENT, CONNECT, SHUTDOWN, CLOSE -> true;
      default -> false;
    };
  }
}
