package dev.shunt.core.shm.memory;

import dev.shunt.core.os.Proc;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What this process's memory limit leaves for rings. A ring's pages cannot be reclaimed, and count
 * against the cgroup of the process that wrote them first. Its budget's monitor guards it.
 */
final class Cgroup {
  /** The names of one version's files, and of the reclaimable pages in its {@code memory.stat}. */
  private enum Version {
    ONE(List.of("memory.limit_in_bytes"), "memory.usage_in_bytes", "total_"),
    TWO(List.of("memory.max", "memory.high"), "memory.current", "");

    @SuppressWarnings("ImmutableEnumChecker") // It is a List.of.
    final List<String> limits;

    final String usage;
    final String statPrefix;

    Version(List<String> limits, String usage, String statPrefix) {
      this.limits = limits;
      this.usage = usage;
      this.statPrefix = statPrefix;
    }
  }

  private static final int LEAST_PARTS = 8;

  /** Every process in the group may have an agent, and each takes its own part. */
  private static final int PARTS_PER_PROCESS = 2;

  /** Version 1 shows no limit as a number beyond this. */
  private static final long UNLIMITED = 1L << 62;

  /** The process's own group, and then those around it that are in sight. */
  private final List<String> groups = new ArrayList<>();

  private Version version = Version.TWO;

  Cgroup(String proc) {
    try {
      String path = "";
      for (String line : Proc.read(proc + "/self/cgroup").split("\n", -1)) {
        String[] fields = line.split(":", 3);
        if (fields.length == 3 && hasMemory(fields[1])) {
          version = Version.ONE;
          path = fields[2];
        } else if (fields.length == 3 && fields[1].isEmpty() && version == Version.TWO) {
          path = fields[2];
        }
      }
      findGroups(Proc.read(proc + "/self/mountinfo"), path);
    } catch (IOException noCgroups) {
      // Then no limit can be known.
    }
  }

  /** How much all of this process's rings may take now. */
  long share() {
    long left = Long.MAX_VALUE;
    for (String group : groups) {
      left = Math.min(left, leftIn(group));
    }
    if (left == Long.MAX_VALUE) {
      return left;
    }
    int processes = read(groups.get(0), "cgroup.procs").split("\n", -1).length - 1;
    return Math.max(0, left) / Math.max(LEAST_PARTS, PARTS_PER_PROCESS * processes);
  }

  private void findGroups(String mounts, String path) {
    for (String mount : mounts.split("\n", -1)) {
      boolean found =
          version == Version.TWO
              ? mount.contains(" - cgroup2 ")
              : mount.contains(" - cgroup ")
                  && hasMemory(mount.substring(mount.lastIndexOf(' ') + 1));
      if (found) {
        // A container's mount begins at its own group.
        String[] fields = mount.split(" ", -1);
        String root = fields[3].equals("/") ? "" : fields[3];
        String below = (path + "/").startsWith(root + "/") ? path.substring(root.length()) : "";
        for (; below.length() > 1; below = below.substring(0, below.lastIndexOf('/'))) {
          groups.add(fields[4] + below);
        }
        groups.add(fields[4]);
        return;
      }
    }
  }

  private long leftIn(String group) {
    long limit = UNLIMITED;
    for (String file : version.limits) {
      limit = Math.min(limit, number(read(group, file), UNLIMITED));
    }
    if (limit == UNLIMITED) {
      return Long.MAX_VALUE;
    }
    // A group that has run for long is full of cached files, which the kernel drops as needed.
    String stat = "\n" + read(group, "memory.stat");
    return limit
        - number(read(group, version.usage), limit)
        + statistic(stat, "inactive_file")
        + statistic(stat, "active_file");
  }

  private long statistic(String stat, String name) {
    String key = "\n" + version.statPrefix + name + " ";
    int at = stat.indexOf(key);
    return at < 0 ? 0 : number(stat.substring(at + key.length(), stat.indexOf('\n', at + 1)), 0);
  }

  private static boolean hasMemory(String commaSeparated) {
    return ("," + commaSeparated + ",").contains(",memory,");
  }

  private static long number(String text, long otherwise) {
    return text.isEmpty() || !Character.isDigit(text.charAt(0))
        ? otherwise
        : Long.parseLong(text.strip());
  }

  /** Empty if the group lacks the file, as the root does. */
  private static String read(String group, String name) {
    try {
      return new File(group, name).exists() ? Proc.read(group + "/" + name) : "";
    } catch (IOException unreadable) {
      return "";
    }
  }
}
