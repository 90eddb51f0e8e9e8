package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.program.Sloppy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A test that runs {@code shunt shake}, which must leave no temporary file. */
abstract class Shaking extends Forking {
  record Fault(String kind, String rule, String process, String line, List<String> stack) {}

  record Failure(
      String ending,
      List<Fault> faults,
      List<Explaining.Finding> findings,
      List<String> output,
      String replay,
      String place,
      boolean untimedRead,
      String flaw,
      String line) {}

  record Run(String ending, long injected) {}

  record Answer(List<Run> runs, Failure failure, List<Failure> failures) {}

  @AfterEach
  void leavesNothingBehind() throws IOException {
    assertThat(temporary()).isEmptyDirectory();
  }

  static List<String> sloppy(String bug) {
    return java(Sloppy.class, bug);
  }

  static List<String> java(Class<?> main, String... arguments) {
    return Stream.concat(
            Stream.of(
                Jdk.tool("java"),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                JvmCommand.testClasses().toString(),
                main.getName()),
            Stream.of(arguments))
        .toList();
  }

  /** Runs the script in a shell, where {@code "$@"} is the command. */
  static List<String> script(String script, List<String> command) {
    List<String> words = new ArrayList<>(List.of("sh", "-c", script, "sh"));
    words.addAll(command);
    return words;
  }

  JvmCommand prepare(List<String> command, String... flags) throws IOException {
    List<String> words = new ArrayList<>(List.of("shake", "--set", "shm-dir=" + sandbox.shmDir()));
    words.addAll(List.of(flags));
    words.add("--");
    words.addAll(command);
    return sandbox.shunt(words.toArray()).flags("-Djava.io.tmpdir=" + temporary());
  }

  Jvm shake(int status, List<String> command, String... flags) throws Exception {
    return await(status, prepare(command, flags));
  }

  static Jvm await(int status, JvmCommand command) throws Exception {
    Jvm shunt = command.start().deadline(Duration.ofMinutes(5));
    assertThat(shunt.awaitExit()).as("%s", shunt).isEqualTo(status);
    return shunt;
  }

  static Answer answer(Jvm shunt) {
    return new Gson().fromJson(String.join("", shunt.stdout()), Answer.class);
  }

  /** Gives the line to a shell, and returns all that the failing command prints. */
  String paste(String line) throws Exception {
    Jvm shell = await(1, sandbox.shunt().under(List.of("bash", "-c", line + " 2>&1")));
    return String.join("\n", shell.stdout());
  }

  private Path temporary() throws IOException {
    return Files.createDirectories(sandbox.workDir().resolve("tmp"));
  }
}
