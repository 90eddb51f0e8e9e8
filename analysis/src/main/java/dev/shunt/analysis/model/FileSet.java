package dev.shunt.analysis.model;

import dev.shunt.core.format.Layout;
import dev.shunt.core.format.TraceException;
import dev.shunt.core.format.TraceReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that some paths stand for. An agent's file has its name a moment before it has its
 * first record, and a kill can leave it so.
 *
 * @param begun those that hold a record
 * @param unbegun the first files of processes of which nothing is known
 * @param rolling the names of parts whose successors were never begun
 */
record FileSet(List<Path> begun, List<Path> unbegun, Set<Path> rolling) {
  private static final long JUST_NOW_MILLIS = 1000;
  private static final long POLL_NANOS = 5_000_000;
  private static final Pattern LATER_PART =
      Pattern.compile("(.*)\\.part([1-9]\\d{0,8})" + Pattern.quote(Layout.SUFFIX));

  static FileSet of(List<Path> paths) throws IOException {
    Map<Path, Path> files = new LinkedHashMap<>();
    for (Path path : paths.stream().flatMap(FileSet::listed).toList()) {
      for (Path file : filesOf(path)) {
        files.putIfAbsent(file.toFile().getCanonicalFile().toPath(), file);
      }
    }
    Set<Path> all = new LinkedHashSet<>(files.values());
    FileSet found = new FileSet(new ArrayList<>(), new ArrayList<>(), new HashSet<>());
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(JUST_NOW_MILLIS);
    for (Path file : all) {
      Path before = partBefore(file);
      if (awaitRecord(file, deadline)) {
        found.begun.add(file);
      } else if (before != null && all.contains(before)) {
        found.rolling.add(before);
      } else {
        found.unbegun.add(file);
      }
    }
    // With nothing else to open, reading them names the trouble.
    return found.begun.isEmpty() ? new FileSet(List.copyOf(all), List.of(), Set.of()) : found;
  }

  static List<Path> in(Path folder) throws IOException {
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

  static boolean changedJustNow(Path file) {
    return System.currentTimeMillis() - file.toFile().lastModified() < JUST_NOW_MILLIS;
  }

  boolean wasRolling(Path part) {
    return rolling.contains(part);
  }

  private static Stream<Path> listed(Path path) {
    List<String> names = List.of(path.toString().split(":", -1));
    return Files.exists(path) || names.contains("")
        ? Stream.of(path)
        : names.stream().map(Path::of);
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
    List<Path> files = in(path);
    if (files.isEmpty()) {
      throw new TraceException(path, "the directory holds no " + Layout.SUFFIX + " file");
    }
    return files;
  }

  private static @Nullable Path partBefore(Path file) {
    Matcher part = LATER_PART.matcher(file.toString());
    if (!part.matches()) {
      return null;
    }
    int number = Integer.parseInt(part.group(2)) - 1;
    return Path.of(part.group(1) + (number == 0 ? "" : ".part" + number) + Layout.SUFFIX);
  }

  private static boolean awaitRecord(Path file, long deadline) throws IOException {
    while (!holdsRecord(file)) {
      if (!changedJustNow(file) || System.nanoTime() - deadline >= 0) {
        return false;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    return true;
  }

  private static boolean holdsRecord(Path file) throws IOException {
    if (Files.size(file) == 0) {
      return false;
    }
    try (TraceReader reader = new TraceReader(file, Long.MAX_VALUE)) {
      return reader.position() < reader.end() || reader.isTruncated();
    }
  }
}
