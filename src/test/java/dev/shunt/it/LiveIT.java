package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import dev.shunt.it.harness.Diagnosis;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.program.Blunder;
import dev.shunt.it.program.Flood;
import dev.shunt.it.program.Hindered;
import dev.shunt.it.program.Talk;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Recording a system that is running, and that stays so. */
class LiveIT extends Forking {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void recordingStopsAndStartsAgain(boolean onTheRing) throws Exception {
    String options = onTheRing ? "pair=always,backoff=false,spin=1ms,contact=1s" : "enabled=false";
    Jvm server = sandbox.java(Blunder.class, 0, "answer-on").adapter(options).start();
    Jvm client =
        sandbox.java(Blunder.class, server.awaitLine("port "), "ask-on").adapter(options).start();
    client.awaitLine("ready");

    sandbox.shunt("attach", client.pid(), "--for", "300ms", "--set", "trace=t").run();
    sandbox.shunt("attach", client.pid(), "--set", "trace=t,faults=short-read").run();
    assertThat(sandbox.shunt("detach", client.pid()).run().stdout())
        .singleElement()
        .asString()
        .startsWith("stopped recording to ");

    List<String> summary = sandbox.shunt("show", "--summary", "t").run().stdout();
    assertThat(summary).filteredOn(line -> line.endsWith(", detached")).hasSize(2);
    assertThat(summary).filteredOn(line -> line.contains(" requests, ")).hasSize(2);
    assertThat(summary.stream().anyMatch(line -> line.contains("on the ring")))
        .isEqualTo(onTheRing);
    assertThat(Diagnosis.of(sandbox, "t").findings()).isEmpty();
    assertThat(Diagnosis.of(sandbox, "--for", "300ms", client.pid(), server.pid()).findings())
        .isEmpty();
    sandbox.shunt("attach", client.pid(), "--for", "300ms", "--set", "trace=later").run();
    assertThat(sandbox.shunt("show", "later", "--call", "fault").run().stdout())
        .noneMatch(line -> line.contains("short-read"));
    assertThat(List.of(server, client)).allMatch(Jvm::isAlive);
  }

  @Test
  void aSecondRunJoinsAFolderThatIsInUse() throws Exception {
    Jvm server = run(0).start();
    run(Integer.parseInt(server.awaitLine("port "))).run();
    server.awaitSuccess();

    assertThat(sandbox.shunt("show", "--summary", "t").run().stdout())
        .noneMatch(line -> line.contains("not traced"));
    run(0).start().awaitRefusal("--append");
    sandbox.shunt("run", "--append", "--set", "trace=t", "true").run();
  }

  @Test
  void aRollingTraceKeepsItsLimitAndAnOldHang() throws Exception {
    Jvm jvm = sandbox.java(Hindered.class).dummy("trace=t,trace-roll=true,trace-limit=1m").start();
    jvm.awaitLine("talked");

    File[] parts = sandbox.workDir().resolve("t").toFile().listFiles();
    assertThat(parts)
        .hasSize(2)
        .allMatch(
            part -> part.getName().matches(".*part\\d\\d+.shunt") && part.length() <= 1 << 19);
    assertThat(Diagnosis.await(sandbox, "wait to read", "t").evidence())
        .anyMatch(line -> line.contains("thread \"main\" has been in read"));
    List<String> summary = sandbox.shunt("show", "--summary", "t").run().stdout();
    assertThat(summary)
        .filteredOn(line -> line.contains(": pid "))
        .singleElement()
        .asString()
        .endsWith("running");
    assertThat(summary).filteredOn(line -> line.matches("c\\d+ .*")).hasSize(2);
    sandbox.shunt("report", "-o", "page.html", "t").run();
    sandbox.shunt("export", "--format", "pcapng", "-o", "packets", "t").run();
    sandbox.shunt("export", "--format", "perfetto", "-o", "timeline", "t").run();
    sandbox.shunt("diff", "t", "t").start().awaitRefusal("has rolled");
    assertThat(jvm.stderr()).isEmpty();
  }

  /** A stopped process has the files that a kill would leave, and can be stopped again. */
  @Test
  void aKillAtAnyMomentOfRollingLeavesAWholeTrace() throws Exception {
    Jvm jvm =
        sandbox
            .java(Flood.class)
            .dummy("trace=t,trace-roll=true,trace-limit=1m,payload=all")
            .start();
    jvm.awaitLine("flowing");
    for (int moment = 0; moment < 100; moment++) {
      Path left = Files.createDirectory(sandbox.workDir().resolve("left" + moment));
      jvm.stop();
      for (Path file : Trace.filesIn(sandbox.workDir().resolve("t"))) {
        Files.setLastModifiedTime(
            Files.copy(file, left.resolve(file.getFileName())), FileTime.fromMillis(0));
      }
      jvm.signal("CONT");

      Trace trace = Trace.open(left, Progress.SILENT);
      assertThat(trace.gaps()).isEmpty();
      assertThat(trace.connections()).hasSize(1);
    }
  }

  private JvmCommand run(int port) {
    return sandbox.shunt(
        "run",
        "--dummy",
        "--set",
        "trace=t",
        Jdk.tool("java"),
        "-cp",
        JvmCommand.testClasses(),
        Talk.class.getName(),
        10,
        1,
        port);
  }
}
