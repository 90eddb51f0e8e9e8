package dev.shunt.analysis.model;

import dev.shunt.core.OpenFiles;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceException;
import dev.shunt.core.format.TraceReader;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One process's file, indexed. Its texts are raw: escape them before showing them. */
public final class TracedProcess {
  /** How the file ends. */
  public enum Ending {
    EXITED,
    /** Or halted. No call is missing. */
    KILLED,
    RUNNING,
    LIMIT_REACHED,
    WRITE_FAILED,
    TRUNCATED;

    public boolean isComplete() {
      return this == EXITED || this == KILLED || this == RUNNING;
    }
  }

  private final Path file;
  private final TraceRecord header;
  private final Map<String, String> properties = new HashMap<>();
  private final Map<Long, String> threadNames = new HashMap<>();
  private final Map<Long, String> stacks = new HashMap<>();
  private final Map<Long, TracedSocket> sockets = new LinkedHashMap<>();
  private final Ending ending;
  private final long end;
  private long lastRecordTime;

  /** Added to a record's time, this gives nanoseconds since the trace began. */
  long clockShift;

  String label;

  TracedProcess(Path file, LongConsumer position) throws IOException {
    this.file = file;
    try (TraceReader reader = new TraceReader(file, Long.MAX_VALUE)) {
      TraceRecord record = new TraceRecord();
      if (!reader.next(record) || record.type != RecordType.PROCESS) {
        throw new TraceException(file, "the trace holds no whole record");
      }
      header = record.copy();
      for (String line : record.text().lines().toList()) {
        int equals = line.indexOf('=');
        properties.put(line.substring(0, Math.max(0, equals)), line.substring(equals + 1));
      }
      label = name();
      lastRecordTime = record.time;
      for (long count = 1; reader.next(record); count++) {
        index(record);
        if (count % Events.RECORDS_PER_UPDATE == 0) {
          position.accept(reader.position());
        }
      }
      end = reader.position();
      ending = endingOf(reader);
    }
  }

  public Path file() {
    return file;
  }

  public String name() {
    return property("name");
  }

  /** The name, with the pid if another process of the trace has the same one. It is unique. */
  public String label() {
    return label;
  }

  public long pid() {
    return header.value(Values.PROCESS_PID);
  }

  /** One of {@code name agent java boot network main faults}; empty if it is missing. */
  public String property(String key) {
    return properties.getOrDefault(key, "");
  }

  public long payloadLimit() {
    return header.value(Values.PROCESS_PAYLOAD_LIMIT);
  }

  public boolean wasAttached() {
    return header.value(Values.PROCESS_ATTACHED) != 0;
  }

  public Ending ending() {
    return ending;
  }

  /** In nanoseconds since the trace began, as are all times in this package. */
  public long startTime() {
    return header.time + clockShift;
  }

  public long lastTime() {
    return lastRecordTime + clockShift;
  }

  public String threadName(long thread) {
    return threadNames.getOrDefault(thread, "thread " + thread);
  }

  /** The frames, innermost first; none for an unknown stack. */
  public List<String> stack(long number) {
    return stacks.getOrDefault(number, "").lines().toList();
  }

  /** In order of first use, listeners and failed connects included. */
  public Collection<TracedSocket> sockets() {
    return sockets.values();
  }

  public @Nullable TracedSocket socket(long id) {
    return sockets.get(id);
  }

  long end() {
    return end;
  }

  long monotonicStart() {
    return header.time;
  }

  long wallClockStart() {
    return header.value(Values.PROCESS_WALL_CLOCK);
  }

  private void index(TraceRecord record) {
    lastRecordTime =
        Math.max(
            lastRecordTime,
            record.phase == TraceRecord.Phase.REPEAT ? record.lastRepeatTime : record.time);
    switch (record.type) {
      case THREAD -> threadNames.put(record.thread, record.text());
      case STACK -> stacks.put(record.subject, record.text());
      case SELECT, PROCESS -> {}
      default -> {
        if (record.subject != 0) {
          sockets.computeIfAbsent(record.subject, id -> new TracedSocket(this, id)).index(record);
        }
      }
    }
  }

  private Ending endingOf(TraceReader reader) throws IOException {
    if (reader.isTruncated()) {
      return Ending.TRUNCATED;
    }
    Layout.Status status = reader.status();
    return switch (status) {
      case RECORDING ->
          reader.isBeingWritten() || isOpenInItsProcess() ? Ending.RUNNING : Ending.KILLED;
      case EXITED -> Ending.EXITED;
      case LIMIT_REACHED -> Ending.LIMIT_REACHED;
      case WRITE_FAILED -> Ending.WRITE_FAILED;
    };
  }

  /** An agent locks its file only at the first call that it records. */
  private boolean isOpenInItsProcess() throws IOException {
    return sockets.isEmpty()
        && OpenFiles.of(Long.toString(pid())).containsValue(file.toFile().getCanonicalPath());
  }
}
