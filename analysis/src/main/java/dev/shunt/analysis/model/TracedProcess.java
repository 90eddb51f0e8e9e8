package dev.shunt.analysis.model;

import dev.shunt.core.format.Layout;
import dev.shunt.core.format.TraceReader;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One process's file, indexed. Its texts are raw: escape them before showing them. */
public final class TracedProcess {
  /** How the file ends. */
  public enum Ending {
    EXITED,
    /** Or halted. No call is missing. */
    KILLED,
    RUNNING,
    /** Recording was stopped, and the process went on. */
    DETACHED,
    LIMIT_REACHED,
    WRITE_FAILED,
    TRUNCATED;

    public boolean isComplete() {
      return this == EXITED || this == KILLED || this == RUNNING || this == DETACHED;
    }
  }

  private static final int PAGE_SIZE = 16;

  private final List<Parts.Part> parts;
  private final Header header;
  private final Map<Long, String> threadNames = new HashMap<>();
  private final Map<Long, String> stacks = new HashMap<>();
  private final List<TracedSocket> sockets = new ArrayList<>();

  /**
   * Sockets are numbered in turn, and a map's entry for each would weigh half as much as they do.
   */
  private final Map<Long, @Nullable TracedSocket[]> pages = new HashMap<>();

  private final Ending ending;
  private final OwnCode ownCode;
  private boolean detached;
  private long lastRecordTime;

  /** Added to a record's time, this gives nanoseconds since the trace began. */
  long clockShift;

  String label;

  /**
   * @param wasRolling whether the part after the last of these was created, and has no record
   */
  TracedProcess(List<Path> files, boolean wasRolling, LongConsumer position) throws IOException {
    header = Header.of(files.get(0));
    label = name();
    lastRecordTime = header.record().time;
    try (Parts reader =
        new Parts(files.stream().map(file -> new Parts.Part(file, Long.MAX_VALUE)).toList())) {
      TraceRecord record = new TraceRecord();
      Map<String, String> known = new HashMap<>();
      UnaryOperator<String> texts = text -> known.computeIfAbsent(text, first -> first);
      for (long count = 1; reader.next(record); count++) {
        index(record, count, texts);
        if (count % Events.RECORDS_PER_UPDATE == 0) {
          position.accept(reader.position());
        }
      }
      parts = reader.read();
      ending = reader.isTruncated() ? Ending.TRUNCATED : endingOf(reader.latest(), wasRolling);
    }
    ownCode = new OwnCode(property("main"), stacks.values().stream().flatMap(String::lines));
  }

  /** The latest, if it rolls. */
  public Path file() {
    return parts.get(parts.size() - 1).file();
  }

  /** Whether it has dropped its oldest calls. */
  public boolean hasRolled() {
    return !List.of("", "0").contains(property("part"));
  }

  public OwnCode ownCode() {
    return ownCode;
  }

  public String name() {
    return property("name");
  }

  /** The name, with the pid if another process of the trace has the same one. It is unique. */
  public String label() {
    return label;
  }

  public long pid() {
    return header.pid();
  }

  /**
   * One of {@code name agent java boot network main faults plaintext threads}; empty if it is
   * missing.
   */
  public String property(String key) {
    return header.property(key);
  }

  public long payloadLimit() {
    return header.record().value(Values.PROCESS_PAYLOAD_LIMIT);
  }

  public boolean wasAttached() {
    return header.record().value(Values.PROCESS_ATTACHED) != 0;
  }

  public Ending ending() {
    return ending;
  }

  /** In nanoseconds since the trace began, as are all times in this package. */
  public long startTime() {
    return header.record().time + clockShift;
  }

  public long lastTime() {
    return lastRecordTime + clockShift;
  }

  public String threadName(long thread) {
    return threadNames.getOrDefault(thread, "thread " + thread);
  }

  public Collection<String> threadNames() {
    return threadNames.values();
  }

  /** The frames, innermost first; none for an unknown stack. */
  public List<String> stack(long number) {
    return stacks.getOrDefault(number, "").lines().toList();
  }

  /** In order of first use, listeners and failed connects included. */
  public Collection<TracedSocket> sockets() {
    return sockets;
  }

  public @Nullable TracedSocket socket(long id) {
    @Nullable TracedSocket[] page = pages.get(Math.floorDiv(id, PAGE_SIZE));
    return page == null ? null : page[Math.floorMod(id, PAGE_SIZE)];
  }

  List<Parts.Part> parts() {
    return parts;
  }

  long monotonicStart() {
    return header.record().time;
  }

  long wallClockStart() {
    return header.record().value(Values.PROCESS_WALL_CLOCK);
  }

  private void index(TraceRecord record, long place, UnaryOperator<String> texts) {
    lastRecordTime =
        Math.max(
            lastRecordTime,
            record.phase == TraceRecord.Phase.REPEAT ? record.lastRepeatTime : record.time);
    switch (record.type) {
      case THREAD -> threadNames.put(record.thread, record.text());
      case STACK -> stacks.put(record.subject, record.text());
      case ENDED -> detached = record.value(Values.ARGUMENT) != 0;
      case SELECT, PROCESS -> {}
      default -> {
        if (record.subject != 0) {
          TracedSocket socket = socketOrNew(record.subject);
          socket.index(record, texts);
          socket.lastRecord = place;
        }
      }
    }
  }

  private TracedSocket socketOrNew(long id) {
    TracedSocket socket = socket(id);
    if (socket == null) {
      socket = new TracedSocket(this, id);
      sockets.add(socket);
      pages
              .computeIfAbsent(Math.floorDiv(id, PAGE_SIZE), number -> new TracedSocket[PAGE_SIZE])[
              Math.floorMod(id, PAGE_SIZE)] =
          socket;
    }
    return socket;
  }

  private Ending endingOf(TraceReader reader, boolean wasRolling) throws IOException {

    Layout.Status status =
        wasRolling && reader.status() == Layout.Status.LIMIT_REACHED
            ? Layout.Status.RECORDING
            : reader.status();
    return switch (status) {
      case RECORDING ->
          reader.isBeingWritten() || (sockets.isEmpty() && header.isOpenInItsProcess(file()))
              ? Ending.RUNNING
              : Ending.KILLED;
      case EXITED -> detached ? Ending.DETACHED : Ending.EXITED;
      case LIMIT_REACHED -> Ending.LIMIT_REACHED;
      case WRITE_FAILED -> Ending.WRITE_FAILED;
    };
  }
}
