package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.program.Talk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RunIT {
  @AutoClose final Sandbox sandbox = new Sandbox();

  @Test
  void aCopyOfTheJarTracesAJvmThatAScriptStartsElsewhere() throws Exception {
    Path odd = Files.createDirectory(sandbox.workDir().resolve("it's a \"dir\""));
    Path copy = Files.copy(Jars.shunt(), odd.resolve("shunt.jar"));
    String trace = odd.getFileName() + "/trace";
    Jvm run =
        sandbox
            .javaJar(
                copy,
                "run",
                "--set",
                "trace=" + trace,
                "--set",
                "pair=always,backoff=false,spin=50ms,contact=60s",
                "--set",
                "shm-dir=" + sandbox.shmDir(),
                "--",
                "sh",
                "-c",
                "cd / && \"$@\"; exit 7",
                "sh",
                Jdk.tool("java"),
                "-cp",
                JvmCommand.testClasses(),
                Talk.class.getName(),
                20,
                1)
            .env("XDG_CACHE_HOME", odd.toString())
            .env("JAVA_TOOL_OPTIONS", "-Dshunt.name=kept")
            .start();
    assertThat(run.awaitExit()).as("%s", run).isEqualTo(7);
    assertThat(run.stdout()).contains("talked");
    assertThat(Files.getPosixFilePermissions(odd.resolve("shunt")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    assertThat(String.join("\n", sandbox.shunt("show", "--summary", trace).run().stdout()))
        .contains("kept: pid", "sent 2000 bytes", "on the ring");
    sandbox
        .shunt("run", "--set", "trace=" + trace, "--", "true")
        .start()
        .awaitRefusal("earlier run's trace");
  }

  @Test
  void theScriptBecomesItsCommand() throws Exception {
    String show =
        "echo pid $$; read line; printf '%s\\n' \"$line\" \"$@\" \"$JAVA_TOOL_OPTIONS\"; exit 7";
    Jvm run =
        sandbox.script(
            Map.of("JAVA_TOOL_OPTIONS", "-Dkept=1"),
            "run",
            "--set",
            "name=it's $HOME",
            "--",
            "sh",
            "-c",
            show,
            "sh",
            "",
            "a  *",
            "--set");

    assertThat(run.awaitLine("pid ")).isEqualTo(Long.toString(run.pid()));
    assertThat(ProcessHandle.of(run.pid()).orElseThrow().children()).isEmpty();
    run.send("typed");
    assertThat(run.awaitExit()).isEqualTo(7);
    assertThat(run.stdout().subList(1, 5)).containsExactly("typed", "", "a  *", "--set");
    assertThat(run.stdout().get(5)).endsWith("=name=it's $HOME\" -Dkept=1");
  }

  @Test
  void theScriptStillRefusesHelpsAndMissesATrace() throws Exception {
    sandbox.script(Map.of(), "run", "./missing").awaitRefusal("cannot run ./missing: No such");
    sandbox.script(Map.of(), "run", "--set", "rung=1", "true").awaitRefusal("did you mean 'ring'");
    assertThat(sandbox.script(Map.of(), "run", "--help").awaitSuccess().stdout().get(0))
        .startsWith("Usage: shunt run");

    Map<String, String> home = Map.of("HOME", sandbox.workDir().toString());
    assertThat(sandbox.script(home, "run", "--set", "trace=~/t", "true").awaitSuccess().stderr())
        .containsExactly(
            "shunt: warning: no JVM has recorded a trace in " + sandbox.workDir() + "/t");
    assertThat(
            sandbox
                .script(home, "run", "--set", "trace=~/t", Jdk.tool("java"), "-version")
                .awaitSuccess()
                .stderr())
        .noneMatch(line -> line.startsWith("shunt"));
    sandbox.script(home, "show", "~/t").awaitSuccess();
  }

  @Test
  void troubleIsOneLine() throws Exception {
    sandbox.shunt("run", "--set", "rung=1m", "true").start().awaitRefusal("did you mean 'ring'");
    sandbox
        .shunt("run", "./missing", "--flag-of-its-own")
        .start()
        .awaitRefusal("cannot run ./missing");
  }

  @Test
  void doesNotUnpackWhereOthersCanWrite() throws Exception {
    Path open = Files.createDirectories(sandbox.workDir().resolve(".cache/shunt"));
    Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
    Jvm run =
        sandbox
            .shunt("run", "--dummy", "printenv", "JAVA_TOOL_OPTIONS")
            .flags("-Djava.io.tmpdir=" + sandbox.workDir())
            .run();
    assertThat(run.stdout()).singleElement().asString().contains("/shunt-agents-", "/dummy-");
    assertThat(open).isEmptyDirectory();
  }

  @Test
  void terminatingItTerminatesTheCommand() throws Exception {
    Jvm run = sandbox.shunt("run", "sh", "-c", "echo pid $$; exec sleep 60").start();
    ProcessHandle command = ProcessHandle.of(Long.parseLong(run.awaitLine("pid "))).orElseThrow();
    ProcessHandle.of(run.pid()).orElseThrow().destroy();
    run.awaitExit();
    assertThat(command.isAlive()).isFalse();
  }

  @Test
  void aClosedPipeEndsAListingQuietly() throws Exception {
    sandbox.java(Talk.class, 2000, 1).dummy("trace=long").run();
    Jvm show =
        sandbox
            .shunt("show", "long")
            .under(List.of("bash", "-o", "pipefail", "-c", "\"$@\" | head -1", "bash"))
            .start();
    assertThat(show.awaitExit()).isEqualTo(141);
    assertThat(show.stdout()).hasSize(1);
    assertThat(show.stderr()).isEmpty();
  }
}
