package dev.shunt.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CgroupTest {
  private static final List<String> MOUNTS =
      List.of(
          "30 25 0:26 / /cg/unified rw shared:4 - cgroup2 cgroup2 rw",
          "31 25 0:27 / /cg/cpuset rw - cgroup cgroup rw,cpuset",
          "32 25 0:28 /box /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct");

  @Test
  void version1IsUsedWhereItHasTheController() throws IOException {
    assertThat(Cgroup.own(List.of("0::/a", "3:cpuset:/", "2:cpu,cpuacct:/box/b"), MOUNTS))
        .isEqualTo(Path.of("/cg/cpu/b"));
    assertThat(Cgroup.own(List.of("0::/a"), MOUNTS)).isEqualTo(Path.of("/cg/unified/a"));
  }

  @Test
  void aChildWithoutTheControllerIsRemovedAgain(@TempDir Path parent) throws IOException {
    Files.createFile(parent.resolve("cgroup.procs"));
    assertThatThrownBy(() -> Cgroup.create(parent, 100)).hasMessageEndingWith("cpu controller");
    assertThat(parent.toFile().list()).containsExactly("cgroup.procs");
  }
}
