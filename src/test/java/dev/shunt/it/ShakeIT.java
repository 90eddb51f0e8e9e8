package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.analysis.model.Trace;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Manual;
import dev.shunt.it.program.Sloppy;
import dev.shunt.junit.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ShakeIT extends Shaking {
  @Test
  void pinsOneCarelessReadAmongThousandsAndReplaysIt() throws Exception {
    List<String> command = script("echo \"it's\t$$\"\n\"$@\"", sloppy("read"));
    List<String> report = shake(1, command, "--set", "trace=kept").stdout();

    assertThat(report.get(0)).isEqualTo("The command exited with status 1 under 1 fault.");
    assertThat(report.get(2)).matches("At .*readCarelessly\\(Sloppy.java:\\d+\\), a read stop.*");
    assertThat(report).anyMatch(line -> line.endsWith("wrong reply in round 1777"));
    assertThat(paste(report.get(report.size() - 1))).contains("it's\t", "reply in round 1777");
    assertThat(sandbox.workDir().resolve("kept")).isDirectoryContaining("glob:**.shunt");
  }

  @Test
  @Tag("heavy")
  void explainsAHangAndEndsOnlyItsOwnProcesses() throws Exception {
    Jvm bystander = sandbox.shunt("run", "--", "sleep", "600").start();
    List<String> command = script("(\"$@\" & echo $! >> pids; wait $!)", sloppy("write"));
    Failure failure = answer(shake(1, command, "--json", "--shrink-runs", "0")).failure();

    assertThat(failure.ending()).isEqualTo("hung");
    assertThat(failure.faults()).extracting(Fault::kind).containsExactly("short-write");
    assertThat(failure.faults().get(0).line()).contains("Sloppy.writeOnce(");
    assertThat(failure.findings()).extracting(Explaining.Finding::kind).contains("deadlock");
    assertAllEnded();
    assertThat(bystander.isAlive()).isTrue();
  }

  @Test
  @Tag("heavy")
  void keepsGoingPastAFailureOrSkipsIt() throws Exception {
    Answer both = answer(shake(1, sloppy("twice"), "--json", "--keep-going", "--runs", "2"));

    assertThat(both.failures())
        .extracting(failure -> failure.faults().get(0).line())
        .satisfiesExactly(
            line -> assertThat(line).contains("readGreeting("),
            line -> assertThat(line).contains("readFarewell("));
    assertThat(paste(both.failures().get(1).replay())).contains("short reply in round 1");
    String known = both.failure().place();
    assertThat(answer(shake(1, sloppy("twice"), "--json", "--skip", known)).failure().place())
        .isEqualTo(both.failures().get(1).place());
    shake(0, sloppy("twice"), "--runs", "1", "--skip", known, "--skip", "Sloppy.readFarewell");
  }

  @Test
  @Tag("heavy")
  void reportsASpinInARunThatPasses() throws Exception {
    assertThat(shake(0, sloppy("spin"), "--runs", "1").stdout())
        .contains("Although the undisturbed run passed, its trace shows this:")
        .anyMatch(line -> line.startsWith("busy-select: "));
  }

  @Test
  @Tag("heavy")
  void theRecipeForCiShowsAndKeepsNoCredential() throws Exception {
    String[] flags = {"--runs=1", "--shrink-runs=0", "--set=faults=short-read:connection=d1:at=1"};
    Jvm masked = shake(1, sloppy("login"), with(flags, "--set=trace=shake-trace"));
    String report =
        Manual.recipe("shake.md", "shake-report.html")
            .replaceAll("(?s).*shunt.jar (report [^\n;]*).*", "$1");
    sandbox.shunt((Object[]) report.split(" ")).run();

    for (String kept :
        List.of(
            masked.stdout().toString(),
            Files.readString(sandbox.workDir().resolve("shake-report.html")))) {
      assertThat(kept).contains("AUTH ********").doesNotContain(Sloppy.PASSWORD);
    }
    assertThat(Trace.filesIn(sandbox.workDir().resolve("shake-trace")))
        .isNotEmpty()
        .allSatisfy(
            file ->
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------"));
    assertThat(shake(1, sloppy("login"), with(flags, "--set=payload=1k", "--reveal")).stdout())
        .anyMatch(line -> line.contains(Sloppy.PASSWORD));
  }

  private static String[] with(String[] flags, String... more) {
    return Stream.concat(Stream.of(flags), Stream.of(more)).toArray(String[]::new);
  }

  @Test
  void saysWhyNothingWasInjected() throws Exception {
    assertTrouble("no JVM loaded the agent", List.of("true"));
    assertTrouble("no TCP connection was handled in dev.shunt.it.", sloppy("silent"));
    assertTrouble(
        "a cached result", script("test -e done || { \"$@\"; touch done; }", sloppy("healthy")));
    assertTrouble(
        "no fault applied", sloppy("healthy"), "--runs", "1", "--set", "faults=zero-write");
  }

  @Test
  void blamesNoFaultForACommandThatFailsByItself() throws Exception {
    Jvm broken = assertTrouble("exited with status 3", script("echo broken; exit 3", List.of()));
    assertThat(broken.stderr()).contains("shunt: | broken");
    assertTrouble("is flaky", script("\"$@\" && mkdir once", sloppy("healthy")));
    assertTrouble("but it timed out", List.of("sleep", "600"), "--timeout", "100ms");
  }

  @Test
  void refusesBadInput() throws Exception {
    assertTrouble("--timeout: expected a duration", List.of("true"), "--timeout", "5");
    assertTrouble("--runs: expected a whole number from 1", List.of("true"), "--runs", "0");

    assertTrouble("cannot skip nothing", List.of("true"), "--skip", " ");
    assertTrouble("cannot run ./missing", List.of("./missing"));
  }

  @Test
  void cleansUpAfterASignal() throws Exception {
    String script = "sleep 600 & echo $! $$ | tr ' ' '\\n' > new; mv new pids; wait";
    Jvm shunt = prepare(script(script, List.of())).start();
    Instant deadline = Instant.now().plusSeconds(60);
    while (!Files.exists(pids())) {
      assertThat(Instant.now()).as("%s", shunt).isBefore(deadline);
      Thread.sleep(20);
    }
    // Handled as Ctrl-C is, which a JVM that was started in the background ignores.
    ProcessHandle.of(shunt.pid()).orElseThrow().destroy();

    assertThat(shunt.awaitExit()).isEqualTo(143);
    assertAllEnded();
  }

  @Test
  @Tag("heavy")
  void findsAMergedMessage() throws Exception {
    Failure failure = answer(shake(1, sloppy("merge"), "--json", "--dummy")).failure();

    assertThat(failure.faults()).extracting(Fault::kind).contains("merge");
    assertThat(failure.output()).anyMatch(line -> line.endsWith("two messages in one read"));
  }

  @Test
  @Tag("heavy")
  void passesAHealthyProgram() throws Exception {
    Answer answer = answer(shake(0, sloppy("healthy"), "--json"));

    assertThat(answer.failure()).isNull();
    assertThat(answer.runs()).hasSize(20).extracting(Run::ending).containsOnly("exited");
    assertThat(answer.runs().get(0).injected()).isGreaterThan(1000);
  }

  @Test
  @Tag("heavy")
  void waitsForAProgramThatFaultsMakeSlow() throws Exception {
    String pauses = "faults=delay:rate=1:direction=out:time=30ms";
    Answer answer = answer(shake(0, sloppy("healthy"), "--json", "--runs", "1", "--set", pauses));

    assertThat(answer.runs()).containsExactly(new Run("exited", 400));
  }

  private Jvm assertTrouble(String reason, List<String> command, String... flags) throws Exception {
    Jvm shunt = shake(2, command, flags);
    assertThat(shunt.stderr()).last().asString().contains(reason);
    assertThat(shunt.stdout()).isEmpty();
    return shunt;
  }

  private void assertAllEnded() throws IOException {
    assertThat(Files.readAllLines(pids())).isNotEmpty();
    for (String pid : Files.readAllLines(pids())) {
      try {
        assertThat(Files.readString(Path.of("/proc", pid, "status"))).contains("zombie");
      } catch (NoSuchFileException reaped) {
        // It has ended.
      }
    }
  }

  private Path pids() {
    return sandbox.workDir().resolve("pids");
  }
}
