package dev.shunt.core.shm.memory;

import dev.shunt.core.Host;
import dev.shunt.core.options.Options;
import dev.shunt.core.os.Proc;
import dev.shunt.core.support.Log;
import java.io.File;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How much shared memory this process may still take. */
public final class Budget {
  private static final int USUAL_MAX_MAP_COUNT = 65_530;
  private static final int AMPLE_TIMES = 7;
  private static final long PLENTY_BYTES = 256 << 20;

  /** One pairing asks several times. */
  private static final long READING_NANOS = 10_000_000;

  private final Host host;
  private final Options options;
  private final Log log;
  private final File shmDir;
  private final String proc;
  private long usedBytes;
  private int segments;
  private int maxSegments;

  private @Nullable Cgroup cgroup;
  private long cgroupShare;
  private long cgroupReadAt;

  Budget(Host host, String proc) {
    this.host = host;
    this.options = host.options();
    this.log = host.log();
    this.proc = proc;
    this.shmDir = new File(options.shmDir);
  }

  public synchronized boolean hasRoomFor(long bytes) {
    if (usedBytes + bytes > limit()) {
      return false;
    }
    if (bytes > roomInShmDir()) {
      log.stayingOnTcp("shm-dir " + shmDir + " is too full");
      return false;
    }
    return true;
  }

  /** Whether so much could go to one connection and leave plenty for the others. */
  public synchronized boolean canSpare(long bytes) {
    return usedBytes + bytes <= Math.min(limit(), roomInShmDir()) / 2;
  }

  /** Whether the process could hold several times as much, and still leave plenty. */
  synchronized boolean isAmple() {
    return canSpare(AMPLE_TIMES * usedBytes);
  }

  public synchronized boolean isFull() {
    return shmDir.canWrite() && roomInShmDir() < Segment.size(options.ringBytes);
  }

  /** Whether the cgroup has filled up so far that even busy connections must give way. */
  synchronized boolean isOverdrawn() {
    return usedBytes / 2 > limit();
  }

  synchronized boolean charge(long bytes, boolean isNewSegment) {
    if (usedBytes + bytes > limit()) {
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

  /** Takes back all that one segment was charged. */
  synchronized void refund(long bytes) {
    usedBytes -= bytes;
    segments--;
  }

  /** The lower of the {@code memory} option and what the cgroup leaves. */
  private long limit() {
    long now = host.nanoTime();
    if (cgroup == null || now - cgroupReadAt >= READING_NANOS) {
      Cgroup found = cgroup != null ? cgroup : new Cgroup(proc);
      cgroupShare = found.share();
      cgroupReadAt = now;
      cgroup = found;
    }
    return Math.min(options.memoryBytes, cgroupShare);
  }

  /**
   * What is free beyond the part that stays for other programs. This process's books can only raise
   * that part: they know neither of other agents nor of rings that a peer adds to an offer.
   */
  private long roomInShmDir() {
    long total = shmDir.getTotalSpace();
    if (total == 0) {
      // A tmpfs without a limit reports no blocks at all.
      return shmDir.exists() ? Long.MAX_VALUE : 0;
    }
    return shmDir.getUsableSpace() - Math.min(total / 2, Math.max(PLENTY_BYTES, usedBytes));
  }

  /** Each is a mapping, and a JVM that cannot make another one crashes. */
  private int maxSegments() {
    if (maxSegments == 0) {
      try {
        maxSegments = Integer.parseInt(Proc.read(proc + "/sys/vm/max_map_count").strip()) / 2;
      } catch (IOException | NumberFormatException unknown) {
        maxSegments = USUAL_MAX_MAP_COUNT / 2;
      }
    }
    return maxSegments;
  }
}
