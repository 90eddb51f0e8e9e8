package dev.shunt.it.preload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Library;
import dev.shunt.it.harness.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs each case of {@code preload/test} on TCP, under the library, and under the sanitizers. */
class CasesIT {
  /** A gate that is open stays so, and a spin that nothing ends outlasts the deadline. */
  private static final String STEADY = "pair=always,backoff=false,spin=5m,contact=5m";

  private static List<String> cases;

  @BeforeAll
  static void build() throws Exception {
    Library.path();
    try (Sandbox sandbox = new Sandbox()) {
      sandbox
          .program("sh", Jars.built("preload/build"), "tests")
          .deadline(Duration.ofMinutes(5))
          .awaitSuccess();
      cases = sandbox.program(built("cases")).awaitSuccess().stdout();
    }
    assertThat(cases).isNotEmpty();
  }

  @TestFactory
  Stream<DynamicTest> eachCase() {
    return cases.stream()
        .map(line -> List.of(line.strip().split(" ")))
        .map(
            words ->
                dynamicTest(words.get(0), () -> run(words.get(0), words.subList(1, words.size()))));
  }

  private static void run(String name, List<String> variables) throws Exception {
    try (Sandbox sandbox = new Sandbox()) {
      List<String> library = Library.under(sandbox, STEADY);
      expectSilence(sandbox.program(built("cases"), name, "tcp"));
      expectSilence(sandbox.program(library, variables, built("cases"), name, "library"));
      expectSilence(
          sandbox.program(
              library,
              variables,
              "LD_PRELOAD=" + built("libshunt-sanitized.so"),
              "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0",
              built("cases-sanitized"),
              name,
              "library"));
    }
  }

  private static void expectSilence(Jvm program) throws InterruptedException {
    assertThat(program.awaitSuccess().stderr()).as("%s", program).isEmpty();
  }

  private static Path built(String name) {
    return Jars.built("preload/target/" + name);
  }
}
