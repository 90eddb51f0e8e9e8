package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Manual;
import dev.shunt.it.harness.Namespace;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.junit.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each recipe of {@code docs/recipes.md} passes, and fails on the bug that is planted for it. */
@Tag("heavy")
class RecipesIT {
  @AutoClose private static final Neighbourhood SERVERS = new Neighbourhood();
  @AutoClose final Sandbox sandbox = new Sandbox();

  @Test
  void eachToxic() throws Exception {
    assertThat(failures("Toxics", false, 9)).isEmpty();
    assertThat(failures("Toxics", true, 9))
        .hasSize(9)
        .allMatch(failure -> failure.contains("AssertionFailedError: expected"));
  }

  @Test
  void aFailover() throws Exception {
    assertPrinted("Failover", "failsOver");
    assertThat(failures("Failover", false, 1)).isEmpty();
    assertThat(failures("Failover", true, 1))
        .singleElement()
        .asString()
        .contains("TimeoutException");
  }

  @Test
  void aLostCommitAcknowledgement() throws Exception {
    assertPrinted("Commit", "booksOnce");
    assertThat(failures("Commit", false, 8)).isEmpty();
    assertThat(failures("Commit", true, 8))
        .hasSize(2)
        .allMatch(failure -> failure.matches("booksOnce.*expected: <1> but was: <2>"));
  }

  @Test
  void aPoolThatIsOlderThanTheExtension() throws Exception {
    assertThat(Suite.results(onPostgres("OldPoolSample").run()))
        .singleElement()
        .asString()
        .contains("FAILED", "cannot be named", "requests=true");
    assertThat(Suite.results(onPostgres("OldPoolSample").dummy("print=false,requests=true").run()))
        .singleElement()
        .asString()
        .contains("SUCCESSFUL");
  }

  @Test
  void aPaymentOverHttps() throws Exception {
    assertPrinted("Payment", "chargesOnce");
    assertThat(failures("Payment", false, 4)).isEmpty();
    assertThat(failures("Payment", true, 4))
        .hasSize(2)
        .allMatch(failure -> failure.matches("chargesOnce.*expected: <1> but was: <2>"));
  }

  @Test
  void aPartitionThatHeals() throws Exception {
    assertPrinted("Partition", "oneWorkerAtATime");
    assertThat(failures("Partition", false, 1)).isEmpty();
    assertThat(failures("Partition", true, 1))
        .singleElement()
        .asString()
        .contains("expected: <false> but was: <true>");
  }

  private List<String> failures(String recipe, boolean planted, int tests) throws Exception {
    try (Namespace network = Namespace.create()) {
      JvmCommand command =
          recipe.equals("Commit")
              ? onPostgres("CommitRecipe")
              : suite(recipe + "Recipe").under(network.enter());
      if (recipe.equals("Partition")) {
        command.netty("4.2");
      } else if (recipe.equals("Payment")) {
        command.trusting(sandbox.keyStore());
      }
      Jvm jvm =
          command
              .flags("-Dplanted=" + planted)
              .start()
              .deadline(Duration.ofMinutes(3))
              .awaitSuccess();
      assertThat(Suite.results(jvm)).as("%s", jvm).hasSize(tests);
      assertThat(jvm.warnings()).isEmpty();
      return Suite.results(jvm).stream()
          .filter(result -> !result.status().equals("SUCCESSFUL"))
          .map(result -> result.method() + ": " + result.message())
          .toList();
    }
  }

  private JvmCommand onPostgres(String test) throws Exception {
    return suite(test).flags("-Dpostgres=" + SERVERS.port("postgres"));
  }

  private JvmCommand suite(String test) {
    JvmCommand command = Suite.command(sandbox, "dev.shunt.it.recipes." + test);
    Stream.of(
            "postgresql",
            "wiremock",
            "zookeeper",
            "metrics-core",
            "snappy-java",
            "slf4j-api",
            "commons-io")
        .forEach(command::libraries);
    return command.flags("-Dit.root=" + Jars.built("pom.xml").getParent());
  }

  private static void assertPrinted(String recipe, String method) throws IOException {
    assertThat(
            Files.readString(
                Jars.built("src/test/java/dev/shunt/it/recipes/" + recipe + "Recipe.java")))
        .containsIgnoringWhitespaces(Manual.recipe("recipes.md", method));
  }
}
