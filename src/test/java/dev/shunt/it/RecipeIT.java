package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Manual;
import dev.shunt.it.program.Talk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The script in {@code docs/ci.md}, as it is printed there. */
class RecipeIT extends Forking {
  @Test
  void itPassesAndKeepsTheUsersOwnToolOptions() throws Exception {

    Path script =
        Files.writeString(
            sandbox.workDir().resolve("check-shunt"), Manual.recipe("ci.md", "-javaagent"));
    for (Path jar : List.of(Jars.adapter(), Jars.dummy(), Jars.shunt())) {
      Files.createSymbolicLink(sandbox.workDir().resolve(jar.getFileName()), jar);
    }

    Jvm check =
        sandbox
            .java(Talk.class, 200, 1)
            .under(List.of("bash", script.toString()))
            .env("JAVA_TOOL_OPTIONS", "-Dusers.own=kept")
            .run();

    assertThat(check.stderr())
        .filteredOn(line -> line.contains("-javaagent"))
        .hasSize(4)
        .allMatch(line -> line.endsWith(" -Dusers.own=kept"));
  }
}
