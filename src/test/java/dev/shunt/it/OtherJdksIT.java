package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.netty.NettyEcho;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Short runs on the JDKs that the other tests leave out. Each property lists their homes, joined by
 * colons: {@code it.old.jdks} those before 17, and {@code it.new.jdks} later ones.
 */
class OtherJdksIT extends Forking {
  static Stream<Path> oldJdks() {
    return homes("it.old.jdks");
  }

  static Stream<Path> newJdks() {
    return homes("it.new.jdks");
  }

  @ParameterizedTest
  @MethodSource("oldJdks")
  @EnabledIfSystemProperty(named = "it.old.jdks", matches = ".+")
  void anOldJdkGivesOneWarningAndRunsTheProgram(Path home) throws Exception {
    Path source =
        Files.writeString(
            sandbox.workDir().resolve("Old.java"),
            "class Old { public static void main(String[] a) { System.out.println(\"ran\"); } }");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "--release", "8", source.toString()))
        .isZero();

    for (List<Path> agents :
        List.of(List.of(Jars.adapter(), Jars.dummy()), List.of(Jars.dummy(), Jars.adapter()))) {
      Jvm jvm =
          sandbox
              .java(List.of(sandbox.workDir()), "Old")
              .on(home)
              .agent(agents.get(0), "")
              .agent(agents.get(1), "log=info")
              .run();
      assertThat(jvm.stdout()).containsExactly("ran");
      assertThat(jvm.stderr()).singleElement().asString().contains("needs JDK 17 or later");
    }
    Jvm child = sandbox.shunt("run", home.resolve("bin/java"), "Old").run();
    assertThat(child.stdout()).containsExactly("ran");
    assertThat(child.warnings()).hasSize(1);

    JvmCommand strict =
        sandbox.java(List.of(sandbox.workDir()), "Old").on(home).dummy("strict=true");
    strict.start().awaitRefusal("strict=true, but Shunt needs JDK 17");
    Jvm shake = sandbox.shunt("shake", home.resolve("bin/java"), "Old").start();
    assertThat(shake.awaitExit()).isEqualTo(2);
    assertThat(shake.stderr()).last().asString().contains("could not install", "needs JDK 17");
  }

  @ParameterizedTest
  @MethodSource("newJdks")
  @EnabledIfSystemProperty(named = "it.new.jdks", matches = ".+")
  void aJdkWhoseHooksFitUsesTheRingWithThisOne(Path home) throws Exception {
    for (Jvm jvm :
        talk(
            server -> server.on(home).adapter(REPORTING + ",trace=t"),
            client -> client.adapter(REPORTING))) {
      assertOnRing(jvm);
      assertThat(jvm.warnings()).isEmpty();
    }
    assertOnRing(
        sandbox
            .java(NettyEcho.class, "nio", "nio", 1_000_000)
            .on(home)
            .libraries("netty-")
            .adapter(REPORTING)
            .run());
    assertThat(talk().on(home).dummy("trace=d").run().stderr()).isEmpty();
  }

  private static Stream<Path> homes(String property) {
    return Arrays.stream(System.getProperty(property).split(":", -1)).map(Path::of);
  }
}
