package dev.shunt.it.soak;

import dev.shunt.it.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a process holds of the kernel's.
 *
 * @param segments mappings of files in {@code shm-dir}, apart from the status file
 * @param descriptors sockets, and open files in {@code shm-dir}
 */
record Usage(long segments, long descriptors) {
  static Usage of(Peer peer, Sandbox sandbox) throws IOException {
    Path process = Path.of("/proc", Long.toString(peer.jvm.pid()));
    String shmDir = sandbox.shmDir().toString();
    List<String> mappings = Files.readAllLines(process.resolve("maps"));
    long descriptors = 0;
    try (Stream<Path> links = Files.list(process.resolve("fd"))) {
      for (Path link : links.toList()) {
        String target = targetOf(link);
        descriptors += target.startsWith("socket:") || target.startsWith(shmDir) ? 1 : 0;
      }
    }
    return new Usage(
        mappings.stream().filter(line -> isSegment(line, sandbox)).count(), descriptors);
  }

  private static String targetOf(Path link) throws IOException {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (NoSuchFileException closedMeanwhile) {
      return "";
    }
  }

  /** How much of its segments the process has touched. */
  static long residentBytes(Peer peer, Sandbox sandbox) throws IOException {
    long bytes = 0;
    boolean inSegment = false;
    for (String line : Files.readAllLines(Path.of("/proc/" + peer.jvm.pid() + "/smaps"))) {
      if (line.matches("\\p{XDigit}+-.*")) {
        inSegment = isSegment(line, sandbox);
      } else if (inSegment && line.startsWith("Rss:")) {
        bytes += 1024 * Long.parseLong(line.replaceAll("\\D", ""));
      }
    }
    return bytes;
  }

  private static boolean isSegment(String mapping, Sandbox sandbox) {
    return mapping.contains(sandbox.shmDir().toString()) && !mapping.contains("/agent-");
  }
}
