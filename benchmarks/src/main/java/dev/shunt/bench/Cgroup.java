package dev.shunt.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A new control group with a CPU quota, of version 1 or 2. Its parent is left as it is. */
record Cgroup(Path directory) {
  private static final int PERIOD_MICROS = 100_000;

  static Cgroup create(Path parent, int percentOfOneCpu) throws IOException {
    if (Files.notExists(parent.resolve("cgroup.procs"))) {
      throw new IOException(parent + " is not a cgroup");
    }
    Path directory = parent.resolve("shunt-benchmarks-" + UUID.randomUUID());
    try {
      Files.createDirectory(directory);
    } catch (IOException e) {
      throw new IOException("no privilege to make a cgroup in " + parent, e);
    }
    int quota = PERIOD_MICROS / 100 * percentOfOneCpu;
    try {
      if (Files.exists(directory.resolve("cpu.max"))) {
        Files.writeString(directory.resolve("cpu.max"), quota + " " + PERIOD_MICROS);
      } else if (Files.exists(directory.resolve("cpu.cfs_quota_us"))) {
        Files.writeString(directory.resolve("cpu.cfs_period_us"), Integer.toString(PERIOD_MICROS));
        Files.writeString(directory.resolve("cpu.cfs_quota_us"), Integer.toString(quota));
      } else {
        throw new IOException(parent + " does not give its children the cpu controller");
      }
    } catch (IOException e) {
      Files.delete(directory);
      throw e;
    }
    return new Cgroup(directory);
  }

  /** This process's group in the hierarchy that has the CPU controller. */
  static Path own() throws IOException {
    return own(
        Files.readAllLines(Path.of("/proc/self/cgroup")),
        Files.readAllLines(Path.of("/proc/self/mountinfo")));
  }

  static Path own(List<String> memberships, List<String> mounts) throws IOException {
    for (boolean unified : new boolean[] {false, true}) {
      for (String membership : memberships) {
        String[] group = membership.split(":", 3);
        if (unified ? !group[1].isEmpty() : !namesCpu(group[1])) {
          continue;
        }
        for (String mount : mounts) {
          String[] where = mount.split(" ", -1);
          String[] what = mount.substring(mount.indexOf(" - ") + 3).split(" ", -1);
          Path root = Path.of(where[3]);
          if ((unified ? what[0].equals("cgroup2") : what[0].equals("cgroup") && namesCpu(what[2]))
              && Path.of(group[2]).startsWith(root)) {
            return Path.of(where[4]).resolve(root.relativize(Path.of(group[2])));
          }
        }
      }
    }
    throw new IOException("no cgroup hierarchy with the cpu controller is mounted");
  }

  private static boolean namesCpu(String controllers) {
    return List.of(controllers.split(",", -1)).contains("cpu");
  }

  /** Put before a command, runs it in this group. */
  List<String> launcher() {
    return List.of(
        "sh", "-c", "echo $$ >\"$0\" && exec \"$@\"", directory.resolve("cgroup.procs").toString());
  }
}
