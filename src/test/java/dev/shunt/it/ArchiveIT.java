package dev.shunt.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The archive that users unpack. */
class ArchiveIT extends Forking {
  private static final List<String> AS_NOBODY =
      List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");

  @Test
  void worksFromAPathWithSpacesForAnOrdinaryUser() throws Exception {
    Path home = Files.createDirectory(sandbox.workDir().resolve("my tools"));
    Files.setAttribute(sandbox.workDir(), "unix:mode", 0755);
    Files.setAttribute(home, "unix:mode", 0777);
    Files.setAttribute(sandbox.shmDir(), "unix:mode", 01777);
    Files.copy(
        Jars.built("cli/target/shunt-" + System.getProperty("it.version") + ".tar.gz"),
        home.resolve("shunt.tar.gz"));

    List<String> output =
        shell(
            home,
            """
            set -e
            tar xzf shunt.tar.gz --strip-components=1
            ln -s "$PWD/bin/shunt" linked
            ./linked run --set log=info --set pair=always --set backoff=false --set spin=50ms --set contact=60s \
              -- "$JAVA_HOME/bin/java" -jar lib/examples.jar -n 2 ring
            "$JAVA_HOME/bin/java" "-javaagent:$PWD/lib/dummy.jar=trace=t" -jar lib/examples.jar -n 2 simple
            bin/shunt explain t
            source share/bash-completion/completions/shunt
            COMP_WORDS=(shunt expl) COMP_CWORD=1 COMP_LINE='shunt expl'
            _complete_shunt || true
            echo "completes to ${COMPREPLY[*]}"
            """);

    assertThat(ConnectionReport.parse(output)).hasSize(2).allMatch(report -> report.sentRing() > 0);
    assertThat(output)
        .contains("completes to explain")
        .anyMatch(line -> line.startsWith("No finding"));
    String version = System.getProperty("it.version");
    assertThat(
            home.resolve(
                "repository/dev/shunt/shunt-junit/"
                    + version
                    + "/shunt-junit-"
                    + version
                    + "-sources.jar.sha1"))
        .isNotEmptyFile();
    assertThat(home.resolve("lib/adapter.jar")).hasSameBinaryContentAs(Jars.adapter());
  }

  private List<String> shell(Path home, String script) throws IOException, InterruptedException {
    // Root's own JDK may lie where nobody else can read it.
    Path javaHome = Path.of(Jdk.tool("java")).getParent().getParent();
    List<String> command =
        new ArrayList<>(
            new UnixSystem().getUid() == 0 && canRunJavaAsNobody() ? AS_NOBODY : List.of());
    command.addAll(List.of("bash", "-c", script));
    Path log = sandbox.workDir().resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().remove("XDG_CACHE_HOME");
    builder.environment().put("HOME", home.toString());
    builder.environment().put("JAVA_HOME", javaHome.toString());
    builder.environment().put("SHUNT_SHM_DIR", sandbox.shmDir().toString());
    Process shell = builder.start();
    if (!shell.waitFor(2, TimeUnit.MINUTES)) {
      shell.descendants().forEach(ProcessHandle::destroyForcibly);
      shell.destroyForcibly().waitFor();
    }
    assertThat(shell.exitValue()).as(Files.readString(log, UTF_8)).isZero();
    return Files.readAllLines(log);
  }

  private static boolean canRunJavaAsNobody() throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(AS_NOBODY);
    // Through env, as setpriv itself is still privileged when it looks the path up.
    command.addAll(List.of("env", Jdk.tool("java"), "-version"));
    return new ProcessBuilder(command).start().waitFor() == 0;
  }
}
