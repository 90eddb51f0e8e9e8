package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.program.Pool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rings of all of the pool's connections would take 200 MB. */
class MemoryLimitIT extends Forking {
  private static final String LIMIT = "96M";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEndInASmallCgroupSurvivesAndStillHasSomeRings(boolean serverIsLimited) throws Exception {
    Path group = createGroup();
    List<String> limited =
        List.of("sh", "-c", "echo $$ > \"$0\"/cgroup.procs && exec \"$@\"", group.toString());
    List<Jvm> ends = new ArrayList<>();
    try {
      ends.add(pool("0").under(serverIsLimited ? limited : List.of()).start());
      String port = ends.get(0).awaitLine("port ");
      ends.add(pool(port).under(serverIsLimited ? List.of() : limited).start());

      for (Jvm end : ends) {
        assertThat(end.awaitSuccess().connections()).hasSize(Pool.CONNECTIONS);
        assertThat(end.connections()).anyMatch(report -> report.ringBytes() > 0);
      }
      assertThat(ends.get(serverIsLimited ? 0 : 1).connections())
          .extracting(ConnectionReport::reason)
          .contains("no-room");
    } finally {
      ends.forEach(Jvm::kill);
      Files.delete(group);
    }
  }

  private JvmCommand pool(String port) {
    return sandbox.java(Pool.class, port).flags("-Xmx24m").adapter(REPORTING);
  }

  /** Beneath this process's own, of whichever version has the memory controller. */
  private Path createGroup() throws IOException {
    List<String> own = Files.readAllLines(Path.of("/proc/self/cgroup"));
    String first = own.stream().filter(line -> line.contains(":memory:")).findAny().orElse(null);
    Path parent =
        first != null
            ? Path.of("/sys/fs/cgroup/memory", first.split(":", 3)[2])
            : Path.of("/sys/fs/cgroup", own.get(own.size() - 1).split(":", 3)[2]);
    Path group = parent.resolve(sandbox.workDir().getFileName());
    try {
      Files.createDirectory(group);
      Files.writeString(
          group.resolve(first != null ? "memory.limit_in_bytes" : "memory.max"), LIMIT);
      return group;
    } catch (IOException refused) {
      Files.deleteIfExists(group);
      return abort("cannot make a cgroup with a memory limit: " + refused);
    }
  }
}
