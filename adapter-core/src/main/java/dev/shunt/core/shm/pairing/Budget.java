package dev.shunt.core.shm.pairing;

import dev.shunt.core.Log;
import dev.shunt.core.Proc;
import dev.shunt.core.options.Options;
import java.io.File;
import java.io.IOException;

/** How much shared memory this process may still take. */
final class Budget {
  private static final int USUAL_MAX_MAP_COUNT = 65_530;

  /** A few idle connections cost little, and so keep their rings. */
  private static final int IDLE_SEGMENTS = 7;

  private static final long IDLE_BYTES = 4 << 20;

  private final Options options;
  private final Log log;
  private final File shmDir;
  private final String maxMapCountFile;
  private long usedBytes;
  private int segments;
  private int maxSegments;

  Budget(Options options, Log log, String maxMapCountFile) {
    this.maxMapCountFile = maxMapCountFile;
    this.options = options;
    this.log = log;
    this.shmDir = new File(options.shmDir);
  }

  /** Checks the {@code memory} option, and that as much would stay free as this process holds. */
  synchronized boolean hasRoomFor(long bytes) {
    if (usedBytes + bytes > options.memoryBytes) {
      return false;
    }
    if (usedBytes + bytes > freeBytes() - bytes) {
      log.stayingOnTcp("shm-dir " + shmDir + " is too full");
      return false;
    }
    return true;
  }

  /** Whether so much could go to one connection and leave plenty for the others. */
  synchronized boolean canSpare(long bytes) {
    return usedBytes + bytes <= Math.min(options.memoryBytes / 2, freeBytes() / 4);
  }

  boolean isFull() {
    return shmDir.canWrite() && freeBytes() < Segment.size(options.ringBytes);
  }

  /** A tmpfs without a limit reports no blocks at all. */
  private long freeBytes() {
    long free = shmDir.getUsableSpace();
    return free == 0 && shmDir.getTotalSpace() == 0 && shmDir.exists() ? Long.MAX_VALUE : free;
  }

  synchronized boolean charge(long bytes, boolean isNewSegment) {
    if (usedBytes + bytes > options.memoryBytes) {
      return false;
    }
    if (isNewSegment && segments >= maxSegments()) {
      log.stayingOnTcp("shared memory takes half of the mappings that vm.max_map_count allows");
      return false;
    }
    usedBytes += bytes;
    segments += isNewSegment ? 1 : 0;
    return true;
  }

  /** No thread may be using the segment. */
  void free(Segment segment) {
    segment.unmap();
    refund(segment.chargedBytes);
  }

  /** Whether the process holds more than it may keep for connections that are idle. */
  synchronized boolean holdsMany() {
    return segments > IDLE_SEGMENTS || usedBytes > IDLE_BYTES;
  }

  /** Takes back all that one segment was charged. */
  synchronized void refund(long bytes) {
    usedBytes -= bytes;
    segments--;
  }

  /** Each is a mapping, and a JVM that cannot make another one crashes. */
  private int maxSegments() {
    if (maxSegments == 0) {
      try {
        maxSegments = Integer.parseInt(Proc.read(maxMapCountFile).strip()) / 2;
      } catch (IOException | NumberFormatException unknown) {
        maxSegments = USUAL_MAX_MAP_COUNT / 2;
      }
    }
    return maxSegments;
  }
}
