package dev.shunt.it.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Manual;
import dev.shunt.it.harness.Project;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.harness.Tool;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's recipes for the Gradle that {@code -Dit.gradle=PROGRAM} names. */
@Tag("heavy")
class GradleIT {
  private static final String TEST = "gradle --no-daemon test";

  @AutoClose final Sandbox sandbox = new Sandbox();

  @BeforeAll
  static void requireGradle() {
    Tool.property("it.gradle");
  }

  @Test
  void shakeExposesABuggyTestAndSparesTheWorkersOwnConnection() throws Exception {
    Project project = new Project(sandbox, Jdk.home(), "greeting");

    assertThat(project.run(1, Manual.recipe("shake.md", "--no-daemon")))
        .contains("under 1 fault.", Greeting.LINE, Greeting.SYMPTOM);
  }

  @Test
  void theWorkersFaultsFireOrFailTheBuild() throws Exception {
    Project project = new Project(sandbox, Jdk.home(), "greeting");
    project.append("build.gradle", Manual.recipe("shake.md", "jvmArgs"));
    assertThat(project.run(1, TEST)).contains("expected: <hello> but was: <h");

    // Only the worker's own connection is non-blocking.
    Greeting.mend(project);
    project.replace("build.gradle", "faults=legal", "faults=short-write:rate=1");
    assertThat(project.run(1, TEST)).contains("'short-write:rate=1' never fired", "exit value 3");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theExtensionWorks(boolean newest) throws Exception {
    Project project =
        new Project(sandbox, newest ? Jdk.newest() : Jdk.home(), "greeting", "extension");
    project.append("build.gradle", Manual.recipe("junit.md", "testImplementation"));
    Greeting.useTheExtension(project);

    Greeting.assertFoundByTheExtension(project.run(1, TEST));
    assertThat(project.read("build/test-results/test/TEST-example.ReconnectTest.xml"))
        .contains("tests=\"1\" skipped=\"0\" failures=\"0\"");
  }
}
