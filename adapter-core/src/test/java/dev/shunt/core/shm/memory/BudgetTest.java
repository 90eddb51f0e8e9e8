package dev.shunt.core.shm.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.fake.FakeHost;
import dev.shunt.core.shm.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BudgetTest {
  private static final long MIB = 1 << 20;

  @TempDir Path folder;

  /**
   * The default {@code memory} alone would admit more offers than Linux's default does mappings.
   */
  @Test
  void segmentsLeaveHalfOfTheMappingsToTheJvm() throws IOException {
    write("proc/sys/vm/max_map_count", "4\n");
    FakeHost host = new Wire(folder, "").host;
    Budget budget = new Budget(host, folder + "/proc");

    assertThat(budget.charge(Segment.HEADER_SIZE, true)).isTrue();
    assertThat(budget.charge(Segment.HEADER_SIZE, true)).isTrue();
    assertThat(budget.charge(Segment.HEADER_SIZE, true)).as("a third segment").isFalse();
    assertThat(host.messages).singleElement().asString().contains("vm.max_map_count");
    assertThat(budget.charge(128, false)).as("rings for an offer").isTrue();

    budget.refund(Segment.HEADER_SIZE);
    assertThat(budget.charge(Segment.HEADER_SIZE, true)).isTrue();
  }

  @Test
  void ringsTakeAnEighthOfWhatTheTightestCgroupOfVersion2HasLeft() throws IOException {
    mount("0::/pod/app\n", "/", "cgroup2 cgroup2 rw");
    write("cgroup/pod/app/memory.max", "max\n");
    write("cgroup/pod/app/cgroup.procs", "1\n");
    write("cgroup/pod/memory.max", 100 * MIB + "\n");
    write("cgroup/pod/memory.current", 90 * MIB + "\n");
    write(
        "cgroup/pod/memory.stat",
        "anon 1\ninactive_file " + 4 * MIB + "\nactive_file " + 2 * MIB + "\n");
    assertThat(new Cgroup(folder + "/proc").share()).isEqualTo(2 * MIB);

    write("cgroup/pod/memory.high", 92 * MIB + "\n");
    assertThat(new Cgroup(folder + "/proc").share()).isEqualTo(MIB);

    write("cgroup/pod/app/cgroup.procs", "1\n".repeat(16));
    assertThat(new Cgroup(folder + "/proc").share()).as("of 16 processes").isEqualTo(MIB / 4);
  }

  @Test
  void aContainerOnVersion1SeesItsOwnGroupAtTheMountPoint() throws IOException {
    mount("5:cpu:/x\n4:memory:/docker/abc\n0::/\n", "/docker/abc", "cgroup cgroup rw,memory");
    write("cgroup/memory.limit_in_bytes", "9223372036854771712\n");
    assertThat(new Cgroup(folder + "/proc").share()).isEqualTo(Long.MAX_VALUE);

    write("cgroup/memory.limit_in_bytes", 128 * MIB + "\n");
    write("cgroup/memory.usage_in_bytes", 128 * MIB + "\n");
    write("cgroup/memory.stat", "inactive_file 1\ntotal_inactive_file " + 8 * MIB + "\n");
    assertThat(new Cgroup(folder + "/proc").share()).isEqualTo(MIB);
  }

  @Test
  void aCgroupThatFillsUpRefusesNewRingsAndThenWantsTheOldOnesBack() throws IOException {
    mount("0::/\n", "/", "cgroup2 cgroup2 rw");
    write("cgroup/memory.max", 100 * MIB + "\n");
    write("cgroup/memory.current", 84 * MIB + "\n");
    FakeHost host = new Wire(folder, "").host;
    Budget budget = new Budget(host, folder + "/proc");
    assertThat(budget.charge(2 * MIB, true)).isTrue();
    assertThat(budget.hasRoomFor(1) || budget.charge(1, false) || budget.isOverdrawn()).isFalse();

    write("cgroup/memory.current", 95 * MIB + "\n");
    host.nanoTime += Keeper.TICK_NANOS;

    assertThat(budget.isOverdrawn()).isTrue();
  }

  private void mount(String groups, String root, String kind) throws IOException {
    write("proc/self/cgroup", groups);
    write(
        "proc/self/mountinfo",
        "20 1 0:19 / /proc rw - proc proc rw\n30 1 0:26 %s %s/cgroup rw shared:9 - %s\n"
            .formatted(root, folder, kind));
  }

  private void write(String name, String content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), content);
  }
}
