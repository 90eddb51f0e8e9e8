package dev.shunt.it.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Manual;
import dev.shunt.it.harness.Project;
import dev.shunt.it.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's recipes for Maven. */
@Tag("heavy")
class MavenIT {
  private static final String JACOCO =
      "mvn -B org.jacoco:jacoco-maven-plugin:0.8.16:prepare-agent test";
  private static final String MOCKITO =
      """
      <dependency>
        <groupId>org.mockito</groupId>
        <artifactId>mockito-core</artifactId>
        <version>5.24.0</version>
        <scope>test</scope>
      </dependency>
      """;

  @AutoClose final Sandbox sandbox = new Sandbox();

  @Test
  void shakeExposesABuggyTestAndReplaysIt() throws Exception {
    Project project = greeting();
    String report = project.run(1, Manual.recipe("shake.md", "-Dtest="));

    assertThat(report)
        .contains("under 1 fault.", Greeting.LINE, Greeting.SYMPTOM)
        .contains("fault: short-read:connection=d1:at=1:process=surefirebooter*.jar");
    assertThat(project.run(1, report.substring(report.lastIndexOf('\n'))))
        .contains(Greeting.SYMPTOM);
  }

  @Test
  void theLineForCiKeepsOnlyAReportOfTheTestsJvm() throws Exception {
    String report =
        greeting().run(1, "BUILD_NUMBER=3; " + Manual.recipe("shake.md", "BUILD_NUMBER"));

    assertThat(report).contains(Greeting.LINE);
    assertThat(sandbox.workDir().resolve("shake-trace")).doesNotExist();
    assertThat(Files.readString(sandbox.workDir().resolve("shake-report.html")))
        .contains("surefirebooter")
        .as("Maven's own JVM ran without the agent")
        .doesNotContain("classworlds");
  }

  @Test
  void shakeLeavesMavensOwnJvmAlone() throws Exception {
    assertThat(greeting().run(2, "shunt shake -- mvn test -DforkCount=0"))
        .contains("only the build tool's own JVM ran");
  }

  @Test
  void surefiresFaultsFireBesideJacocoAndUnderShakeOrFailTheBuild() throws Exception {
    Project project = greeting();
    String plugin = Manual.recipe("shake.md", "<argLine>");
    project.replace("pom.xml", "</build>", "<plugins>" + plugin + "</plugins></build>");
    project.replace("pom.xml", "</properties>", "<argLine/></properties>");
    assertThat(project.run(1, JACOCO)).contains("expected: <hello> but was: <h");
    assertThat(sandbox.workDir().resolve("target/jacoco.exec")).isNotEmptyFile();

    Greeting.mend(project);
    assertThat(project.run(0, "shunt shake --runs 1 -- mvn test")).contains("faults of its own");

    project.replace("pom.xml", "faults=legal", "faults=reset:port=9");
    assertThat(project.run(1, "mvn -B test")).contains("'reset:port=9' never fired");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theExtensionWorksBesideJacocoAndMockito(boolean newest) throws Exception {
    Project project =
        new Project(
            sandbox, newest ? Jdk.newest() : Jdk.home(), "greeting", "extension", "mocking");
    String dependency = Manual.recipe("junit.md", "<dependency>");
    project.replace(
        "pom.xml",
        "</dependencies>",
        dependency + MOCKITO + "</dependencies>" + Manual.recipe("junit.md", "<repositories>"));
    Greeting.useTheExtension(project);

    String output = project.run(1, JACOCO);

    Greeting.assertFoundByTheExtension(output);
    assertThat(output)
        .containsPattern("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, .*ReconnectTest")
        .containsPattern("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, .*ClassPathTest")
        .containsPattern("Tests run: 3, Failures: 0, Errors: 0, Skipped: 0, .*MockingTest");
    assertThat(sandbox.workDir().resolve("target/jacoco.exec")).isNotEmptyFile();
  }

  private Project greeting() throws IOException {
    return new Project(sandbox, Jdk.home(), "greeting");
  }
}
