package dev.shunt.analysis.model;

import dev.shunt.core.format.Layout;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A recorded run. Opening it checks every record and indexes processes, threads and sockets; memory
 * does not grow with the number of calls. Every later pass sees the same records, even if the
 * processes are still running.
 */
public final class Trace {
  private static final long JUST_NOW_MILLIS = 1000;
  private static final long POLL_NANOS = 5_000_000;

  private final String name;
  private final List<TracedProcess> processes;
  private final List<TracedConnection> connections;
  private final long wallClockStart;
  private final Instant opened;

  private Trace(String name, List<TracedProcess> found, Instant opened) {
    this.name = name;
    this.opened = opened;
    this.wallClockStart = alignClocks(found);
    this.processes =
        found.stream().sorted(Comparator.comparingLong(TracedProcess::startTime)).toList();
    this.connections = Joiner.join(processes);
    tellNamesakesApart((process, turn) -> "/" + process.pid());
    // In containers, every process may be pid 1.
    tellNamesakesApart((process, turn) -> "#" + turn);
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
    Map<Path, Path> files = new LinkedHashMap<>();
    for (Path path : paths.stream().flatMap(Trace::listed).toList()) {
      for (Path file : filesOf(path)) {
        files.putIfAbsent(file.toFile().getCanonicalFile().toPath(), file);
      }
    }
    long total = sizeOf(files.values());
    List<TracedProcess> processes = new ArrayList<>();
    long done = 0;
    for (List<Path> parts : Parts.group(List.copyOf(files.values()))) {
      long before = done;
      processes.add(
          new TracedProcess(
              parts, position -> progress.update(Math.min(before + position, total), total)));
      done += sizeOf(parts);
    }
    progress.update(total, total);
    return new Trace(
        paths.stream().map(Path::toString).collect(Collectors.joining(":")), processes, opened);
  }

  /** Whether a process is recording to this file. */
  public static boolean isLive(Path file) throws IOException {
    try (TraceReader reader = new TraceReader(file, Long.MAX_VALUE)) {
      return reader.isBeingWritten() || Header.of(file).isOpenInItsProcess(file);
    } catch (TraceException | NoSuchFileException unreadable) {
      // One that has only just been created, or has rolled on.
      return changedJustNow(file) || !Files.exists(file);
    }
  }

  /** A folder's traces, without the drafts that agents make beside them. */
  public static List<Path> filesIn(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(file -> file.toString().endsWith(Layout.SUFFIX) && Files.isRegularFile(file))
          .sorted()
          .toList();
    }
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
    return gaps;
  }

  /** The records of all processes, in time order. */
  public Events events(Progress progress) throws IOException {
    return new Events(processes, progress);
  }

  /** The records of some processes, in time order. */
  public Events events(List<TracedProcess> some, Progress progress) throws IOException {
    return new Events(some, progress);
  }

  private static Stream<Path> listed(Path path) {
    List<String> names = List.of(path.toString().split(":", -1));
    return Files.exists(path) || names.contains("")
        ? Stream.of(path)
        : names.stream().map(Path::of);
  }

  private static long sizeOf(Collection<Path> files) {
    return files.stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private static List<Path> filesOf(Path path) throws IOException {
    if (!Files.exists(path)) {
      throw new TraceException(path, "no such file or directory");
    }
    if (Files.isRegularFile(path)) {
      return List.of(path);
    }
    if (!Files.isDirectory(path)) {
      throw new TraceException(path, "neither a file nor a directory");
    }
    List<Path> files = filesIn(path);
    if (files.isEmpty()) {
      throw new TraceException(path, "the directory holds no " + Layout.SUFFIX + " file");
    }
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(JUST_NOW_MILLIS);
    for (Path file : files) {
      while (isBeingCreated(file) && System.nanoTime() - deadline < 0) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
    return files;
  }

  /** An agent's file has its name a moment before it has its header and its first record. */
  private static boolean isBeingCreated(Path file) throws IOException {
    if (!changedJustNow(file)) {
      return false;
    }
    if (Files.size(file) == 0) {
      return true;
    }
    try (TraceReader reader = new TraceReader(file, Long.MAX_VALUE)) {
      return reader.position() == reader.end();
    }
  }

  private static boolean changedJustNow(Path file) {
    return System.currentTimeMillis() - file.toFile().lastModified() < JUST_NOW_MILLIS;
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
