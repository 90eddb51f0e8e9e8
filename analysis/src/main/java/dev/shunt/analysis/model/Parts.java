package dev.shunt.analysis.model;

import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceException;
import dev.shunt.core.format.TraceReader;
import dev.shunt.core.format.TraceRecord;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads one recording's files as one. It has several only if it rolls. */
final class Parts implements Closeable {
  /**
   * One file.
   *
   * @param end where reading stops
   */
  record Part(Path file, long end) {}

  private final List<Part> parts;
  private final List<Part> finished = new ArrayList<>();
  private TraceReader reader;
  private long finishedBytes;
  private boolean restating;
  private boolean truncated;

  Parts(List<Part> parts) throws IOException {
    this.parts = parts;
    this.reader = open(parts.get(0));
  }

  /** Each recording's files, in order. */
  static List<List<Path>> group(List<Path> files) throws IOException {
    Map<Object, TreeMap<Long, Path>> recordings = new LinkedHashMap<>();
    for (Path file : files) {
      Header header = Header.of(file);
      String part = header.property("part");
      long number = part.matches("\\d{1,18}") ? Long.parseLong(part) : 0;
      Object key =
          part.isEmpty()
              ? file
              : List.of(header.pid(), header.property("boot"), header.property("recording"));
      recordings.computeIfAbsent(key, unknown -> new TreeMap<>()).put(number, file);
    }
    return recordings.values().stream().map(Parts::lastUnbrokenRun).toList();
  }

  /** What a later part restates is left out, since the earlier one has said it. */
  boolean next(TraceRecord record) throws IOException {
    while (true) {
      if (reader.next(record)) {
        boolean repeats = restating && record.type != RecordType.THREAD;
        restating &= record.type != RecordType.RESTATED;
        if (!repeats) {
          return true;
        }
      } else if (finished.size() + 1 < parts.size()) {
        truncated |= reader.isTruncated();
        finishedBytes += reader.position();
        finished.add(current());
        reader.close();
        reader = open(parts.get(finished.size()));
        restating = true;
      } else {
        return false;
      }
    }
  }

  long position() {
    return finishedBytes + reader.position();
  }

  /** As far as they have been read. */
  List<Part> read() {
    return Stream.concat(finished.stream(), Stream.of(current())).toList();
  }

  boolean isTruncated() {
    return truncated || reader.isTruncated();
  }

  TraceReader latest() {
    return reader;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private Part current() {
    return new Part(parts.get(finished.size()).file, reader.position());
  }

  private static List<Path> lastUnbrokenRun(NavigableMap<Long, Path> parts) {
    long first = parts.lastKey();
    while (parts.containsKey(first - 1)) {
      first--;
    }
    return List.copyOf(parts.tailMap(first).values());
  }

  private static TraceReader open(Part part) throws IOException {
    try {
      return new TraceReader(part.file, part.end);
    } catch (NoSuchFileException gone) {
      throw new TraceException(
          part.file, "it went while it was being read: if it rolls, detach first");
    }
  }
}
