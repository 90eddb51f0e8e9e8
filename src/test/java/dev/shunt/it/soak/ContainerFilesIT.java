package dev.shunt.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.program.Nothing;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A path through {@code /proc/PID/root} names a container's file, and never the host's. */
class ContainerFilesIT {
  @AutoClose final Sandbox sandbox = new Sandbox();

  @Test
  void aRunningJvmsTraceOpens() throws Exception {
    Path mountPoint = Files.createDirectory(sandbox.workDir().resolve("volume"));
    try (Tmpfs tmpfs = new Tmpfs(mountPoint, "64m")) {
      Jvm jvm =
          sandbox
              .java(Nothing.class, "wait")
              .dummy("trace=" + mountPoint.resolve("t"))
              .under(tmpfs.enter())
              .start();
      jvm.awaitLine("started");

      Jvm show = sandbox.shunt("show", "--json", tmpfs.root.resolve("t")).run();
      assertThat(show.stdout().get(0)).contains("\"running\"");
    }
  }

  @Test
  void aReportReplacesTheContainersFile() throws Exception {
    sandbox.java(Nothing.class).dummy("trace=t").run();
    Path mountPoint = Files.createDirectory(sandbox.workDir().resolve("volume"));
    Path hosts = Files.writeString(mountPoint.resolve("r.html"), "the host's");
    try (Tmpfs tmpfs = new Tmpfs(mountPoint, "8m")) {
      Path containers = Files.writeString(tmpfs.root.resolve("r.html"), "old");

      sandbox.shunt("report", "t", "-o", containers).run();
      assertThat(hosts).hasContent("the host's");
      assertThat(containers).content().contains("<html");
    }
  }
}
