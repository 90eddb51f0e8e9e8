package dev.shunt.it.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Manual;
import dev.shunt.it.harness.Project;
import java.io.IOException;

/** What both build tools do with the project {@code greeting}. */
final class Greeting {
  static final String TEST = "src/test/java/example/GreetingTest.java";
  static final String SYMPTOM = "expected: <hello> but was: <h>";
  static final String LINE = "At example.GreetingTest.greets(GreetingTest.java:20), a read stopped";

  private Greeting() {}

  static void mend(Project project) throws IOException {
    project.replace(TEST, "read(buffer)", "readNBytes(buffer, 0, 5)");
  }

  /** Makes the tests those that {@code docs/junit.md} shows. */
  static void useTheExtension(Project project) throws IOException {
    project.replace(TEST, "org.junit.jupiter.api.Test", "dev.shunt.junit.Shake");
    project.replace(TEST, "@Test", "@Shake");
    assertThat(project.read(TEST))
        .containsIgnoringWhitespaces(Manual.recipe("junit.md", "greets()"));
    assertThat(project.read("src/test/java/example/ReconnectTest.java"))
        .containsIgnoringWhitespaces(Manual.recipe("junit.md", "faults.inject"));
  }

  static void assertFoundByTheExtension(String output) throws IOException {
    assertThat(output)
        .contains(LINE, SYMPTOM, "@Shake(faults = \"short-read:connection=d1:at=1\", runs = 1)");
  }
}
