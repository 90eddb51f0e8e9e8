package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.harness.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An application in a named module that requires only {@code java.base}. */
@Tag("heavy")
class ModulePathIT {
  private static final String MAIN = "--module=echo/dev.shunt.apps.agents.EchoClient";

  @AutoClose final Sandbox sandbox = new Sandbox();
  private final Echo echo = new Echo(sandbox);

  @BeforeEach
  void compileTheModule() throws Exception {
    Path client =
        Jars.built("applications/agents/src/main/java/dev/shunt/apps/agents/EchoClient.java");
    Files.writeString(sandbox.workDir().resolve("module-info.java"), "module echo {}");
    tool("javac", "-d", "echo", "module-info.java", client.toString());
  }

  @Test
  void onTheWholeJdk() throws Exception {
    assertTalked(echo.run(port -> client(port).flags("--module-path=echo")));
  }

  @Test
  void withTheJdkLimitedToItsBase() throws Exception {
    assertTalked(
        echo.run(port -> client(port).flags("--module-path=echo", "--limit-modules=java.base")));
  }

  @Test
  void inAnImageThatAddsOnlyInstrumentation() throws Exception {
    Path image = link("echo,java.instrument");

    assertTalked(echo.run(port -> client(port).under(javaOf(image))));
  }

  @Test
  void anImageWithoutInstrumentationNamesWhatIsMissing() throws Exception {
    Jvm jvm = client("none").under(javaOf(link("echo"))).start();

    assertThat(jvm.awaitExit()).isNotZero();
    assertThat(jvm.stdout()).anyMatch(line -> line.contains("java.instrument"));
  }

  private JvmCommand client(String port) {
    return sandbox.java(List.of(), MAIN, port).adapter(Echo.OPTIONS);
  }

  private Path link(String modules) throws Exception {
    tool("jlink", "--module-path=echo", "--add-modules=" + modules, "--output=image");
    return sandbox.workDir().resolve("image");
  }

  /** A wrapper that drops the usual {@code java} from the command, and runs the image's. */
  private static List<String> javaOf(Path image) {
    return List.of("sh", "-c", "shift; exec \"$0\" \"$@\"", image.resolve("bin/java").toString());
  }

  private void tool(String name, String... arguments) throws Exception {
    new Tool(Path.of(Jdk.tool(name))).run(sandbox, List.of(arguments));
  }

  private static void assertTalked(Jvm client) {
    assertThat(client.stdout()).containsExactly("talked in module echo");
    assertThat(client.stderr()).allMatch(line -> line.startsWith("shunt INFO "));
  }
}
