package dev.shunt.analysis.search;

import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.core.format.Layout;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceException;
import dev.shunt.core.format.TraceReader;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a run's trace as it is written. */
final class LiveTrace implements Closeable {
  private final Path folder;
  private final Map<Path, TraceReader> readers = new HashMap<>();
  private final Set<Path> begun = new HashSet<>();
  private final Set<Path> finished = new HashSet<>();
  private final List<Long> pids = new ArrayList<>();
  private final TraceRecord record = new TraceRecord();
  private long bytes;

  LiveTrace(Path folder) {
    this.folder = folder;
  }

  /** Reads what is new. Returns whether bytes have moved, or may have without a record. */
  boolean advance() throws IOException {
    long before = bytes;
    boolean blind = false;
    for (Path file : Trace.filesIn(folder)) {
      TraceReader reader = finished.contains(file) ? null : caughtUp(file);
      if (reader == null) {
        continue;
      }
      read(file, reader);
      if (reader.status() == Layout.Status.EXITED) {
        finished.add(file);
        readers.remove(file);
        reader.close();
      } else {
        blind |= reader.status() != Layout.Status.RECORDING && reader.isBeingWritten();
      }
    }
    return blind || bytes > before;
  }

  long bytes() {
    return bytes;
  }

  /** As the JVMs see them, which in a container is not as this process does. */
  List<Long> pids() {
    return pids;
  }

  /** Null if no JVM has recorded. Drops the files of those that were ended as they began. */
  @Nullable Trace snapshot() throws IOException {
    advance();
    for (Path file : Trace.filesIn(folder)) {
      if (!begun.contains(file)) {
        Files.delete(file);
      }
    }
    return begun.isEmpty() ? null : Trace.open(folder, Progress.SILENT);
  }

  @Override
  public void close() throws IOException {
    for (TraceReader reader : readers.values()) {
      reader.close();
    }
  }

  private void read(Path file, TraceReader reader) throws IOException {
    while (reader.next(record)) {
      if (record.type == RecordType.PROCESS) {
        begun.add(file);
        pids.add(record.value(Values.PROCESS_PID));
      } else if (record.phase == TraceRecord.Phase.RETURN
          && (record.type.reads() || record.type.writes())) {
        bytes += Math.max(0, record.result);
      }
    }
  }

  private @Nullable TraceReader caughtUp(Path file) throws IOException {
    TraceReader reader = readers.get(file);
    if (reader != null) {
      reader.catchUp();
      return reader;
    }
    try {
      reader = new TraceReader(file, Long.MAX_VALUE);
    } catch (TraceException noHeaderYet) {
      return null;
    }
    readers.put(file, reader);
    return reader;
  }
}
