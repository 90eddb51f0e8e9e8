package dev.shunt.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Records;
import dev.shunt.it.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;

/** A test with a sandbox, in which to run the examples. */
@Timeout(300)
abstract class Jobs {
  /** Options that put bytes on the ring however busy the machine is, and report them. */
  static final String ON_RING = "pair=always,backoff=false,spin=60s,contact=60s,log=info";

  @AutoClose final Sandbox sandbox = new Sandbox();

  JvmCommand examples(String arguments) {
    return sandbox
        .javaJar(Jars.built("examples/target/examples.jar"), (Object[]) arguments.split(" "))
        .flags(
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + sandbox.workDir(),
            "-Dshunt.processes=rank-*");
  }

  /** One process's records, from the trace in the working directory's {@code t}. */
  Records traceOf(String process) throws IOException {
    try (Stream<Path> files = Files.list(sandbox.workDir().resolve("t"))) {
      return Records.read(
          files
              .filter(file -> file.getFileName().toString().startsWith(process))
              .findFirst()
              .orElseThrow());
    }
  }

  /** Waits until a rank has said where it listens, in the working directory's {@code job}. */
  Path awaitAddresses(int rank, Jvm owner) throws InterruptedException {
    Path file = sandbox.workDir().resolve("job/rank-" + rank);
    while (Files.notExists(file)) {
      assertThat(owner.isAlive()).as("%s", owner).isTrue();
      Thread.sleep(10);
    }
    return file;
  }

  /** The notes of a type that a single-threaded process wrote inside a call that has returned. */
  static List<TraceRecord> notesInside(Records records, TraceRecord returned, RecordType type) {
    List<TraceRecord> notes = new ArrayList<>();
    for (int i = records.all().indexOf(returned) - 1; !records.all().get(i).type.isCall(); i--) {
      if (records.all().get(i).type == type) {
        notes.add(0, records.all().get(i));
      }
    }
    return notes;
  }

  static List<String> outputOfSimple(int ranks) {
    List<String> lines = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      lines.add("Started as #" + rank + " out of " + ranks);
      for (int source = 0; source < rank; source++) {
        lines.add("#" + rank + " Got " + source + " from " + source);
      }
    }
    return lines;
  }

  static void assertRingWasUsed(Jvm jvm) {
    assertThat(jvm.warnings()).isEmpty();
    assertThat(jvm.connections().stream().mapToLong(ConnectionReport::ringBytes).sum())
        .as("bytes on the ring: %s", jvm)
        .isPositive();
  }
}
