package dev.shunt.analysis.model;

import dev.shunt.core.format.TraceException;
import dev.shunt.core.format.TraceReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A recorded run. Opening it checks every record and indexes processes, threads and sockets; memory
 * does not grow with the number of calls. Every later pass sees the same records, even if the
 * processes are still running.
 */
public final class Trace {

  private final String name;
  private final List<TracedProcess> processes;
  private final List<TracedConnection> connections;
  private final long wallClockStart;
  private final Instant opened;

  private final List<Path> unbegun;
  private final boolean reveals;

  private Trace(String name, List<TracedProcess> found, List<Path> unbegun, Instant opened) {
    this.name = name;
    this.unbegun = unbegun;
    this.reveals = false;
    this.opened = opened;
    this.wallClockStart = alignClocks(found);
    this.processes =
        found.stream().sorted(Comparator.comparingLong(TracedProcess::startTime)).toList();
    this.connections = Joiner.join(processes);
    tellNamesakesApart((process, turn) -> "/" + process.pid());
    // In containers, every process may be pid 1.
    tellNamesakesApart((process, turn) -> "#" + turn);
  }

  private Trace(Trace same, boolean reveals) {
    this.name = same.name;
    this.unbegun = same.unbegun;
    this.opened = same.opened;
    this.wallClockStart = same.wallClockStart;
    this.processes = same.processes;
    this.connections = same.connections;
    this.reveals = reveals;
  }

  private void tellNamesakesApart(BiFunction<TracedProcess, Integer, String> suffix) {
    for (List<TracedProcess> namesakes :
        processes.stream().collect(Collectors.groupingBy(TracedProcess::label)).values()) {
      for (int i = 0; namesakes.size() > 1 && i < namesakes.size(); i++) {
        namesakes.get(i).label += suffix.apply(namesakes.get(i), i + 1);
      }
    }
  }

  /** Opens a directory of files, or one process's. Unusable input throws {@link TraceException}. */
  public static Trace open(Path path, Progress progress) throws IOException {
    return open(List.of(path), progress);
  }

  /** Opens several as one run. A path that does not exist may be a list, joined by colons. */
  public static Trace open(List<Path> paths, Progress progress) throws IOException {
    Instant opened = Instant.now();
    FileSet found = FileSet.of(paths);
    long total = sizeOf(found.begun());
    List<TracedProcess> processes = new ArrayList<>();
    long done = 0;
    for (List<Path> parts : Parts.group(found.begun())) {
      long before = done;
      processes.add(
          new TracedProcess(
              parts,
              found.wasRolling(parts.get(parts.size() - 1)),
              position -> progress.update(Math.min(before + position, total), total)));
      done += sizeOf(parts);
    }
    progress.update(total, total);
    return new Trace(
        paths.stream().map(Path::toString).collect(Collectors.joining(":")),
        processes,
        found.unbegun(),
        opened);
  }

  /** Whether a process is recording to this file. */
  public static boolean isLive(Path file) throws IOException {
    try (TraceReader reader = new TraceReader(file, Long.MAX_VALUE)) {
      return reader.isBeingWritten() || Header.of(file).isOpenInItsProcess(file);
    } catch (TraceException | NoSuchFileException unreadable) {
      // One that has only just been created, or has rolled on.
      return FileSet.changedJustNow(file) || !Files.exists(file);
    }
  }

  /** A folder's traces, without the drafts that agents make beside them. */
  public static List<Path> filesIn(Path folder) throws IOException {
    return FileSet.in(folder);
  }

  /** The same trace, whose records have their credentials in clear if that is wanted. */
  public Trace revealed(boolean wanted) {
    return new Trace(this, wanted);
  }

  public boolean isRevealed() {
    return reveals;
  }

  /** Its paths, as they were typed. */
  public String name() {
    return name;
  }

  /** In the order in which they started. */
  public List<TracedProcess> processes() {
    return processes;
  }

  public List<TracedConnection> connections() {
    return connections;
  }

  /** The moment from which all times count. */
  public Instant start() {
    return Instant.EPOCH.plusNanos(wallClockStart);
  }

  /** A process that is still running is on record at least up to this time. */
  public long openedTime() {
    return opened.getEpochSecond() * 1_000_000_000 + opened.getNano() - wallClockStart;
  }

  public long lastTime() {
    return processes.stream().mapToLong(TracedProcess::lastTime).max().orElse(0);
  }

  /** Up to when it tells what its processes were doing. */
  public long endTime() {
    return processes.stream().anyMatch(process -> process.ending() == TracedProcess.Ending.RUNNING)
        ? openedTime()
        : lastTime();
  }

  /** A sentence, with its path unescaped, for each file that lacks some of its process's calls. */
  public List<String> gaps() {
    List<String> gaps = new ArrayList<>();
    for (TracedProcess process : processes) {
      String cause =
          switch (process.ending()) {
            case TRUNCATED -> "the file is truncated, and is read up to its last whole record";
            case LIMIT_REACHED -> "recording stopped at trace-limit";
            case WRITE_FAILED -> "recording stopped when the file could not be written";
            case EXITED, KILLED, RUNNING, DETACHED -> null;
          };
      if (cause != null) {
        gaps.add(process.file() + " is incomplete: " + cause);
      }
    }
    for (Path file : unbegun) {
      gaps.add(file + " is left out: it holds no record, as when a process is killed as it starts");
    }
    return gaps;
  }

  /** The records of all processes, in time order. */
  public Events events(Progress progress) throws IOException {
    return events(processes, progress);
  }

  /** The records of some processes, in time order. */
  public Events events(List<TracedProcess> some, Progress progress) throws IOException {
    return events(some, socket -> true, progress);
  }

  /** The same without the records of other sockets, which saves masking them. */
  public Events events(List<TracedProcess> some, Predicate<TracedSocket> wanted, Progress progress)
      throws IOException {
    return new Events(some, wanted, reveals, progress);
  }

  private static long sizeOf(Collection<Path> files) {
    return files.stream().mapToLong(file -> file.toFile().length()).sum();
  }

  /** Processes of one boot share the monotonic clock; only the wall clock relates those of two. */
  private static long alignClocks(List<TracedProcess> processes) {
    Map<String, Long> wallMinusMonotonic = new HashMap<>();
    long start = Long.MAX_VALUE;
    for (TracedProcess process : processes) {
      process.clockShift =
          wallMinusMonotonic.computeIfAbsent(
              process.property("boot"),
              boot -> process.wallClockStart() - process.monotonicStart());
      start = Math.min(start, process.startTime());
    }
    for (TracedProcess process : processes) {
      process.clockShift -= start;
    }
    return start;
  }
}
