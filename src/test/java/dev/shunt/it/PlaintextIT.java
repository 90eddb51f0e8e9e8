package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.program.Secretive;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeing inside TLS. */
class PlaintextIT extends Forking {
  private static final String MASKS = "--preset=http";

  @Test
  void onlyWithTheOptionAreRequestsSeenSearchedAndCompared() throws Exception {
    List<Jvm> runs =
        List.of(
            secretive("apple").dummy("trace=closed").start(),
            secretive("apple").dummy("trace=one,plaintext=true").start(),
            secretive("apple").adapter("trace=two,plaintext=true,pair=always").start(),
            secretive("ample").dummy("trace=changed,plaintext=true").start());
    for (Jvm run : runs) {
      assertThat(run.awaitSuccess().stdout()).containsExactly("socket 204", "engine 204");
    }

    assertThat(shunt(0, "show", "closed")).contains(" TLS\n").doesNotContain("apple", "\\x17\\x03");
    assertThat(shunt(0, "show", "--grep", Secretive.TOKEN, "--payload=all", "one"))
        .containsPattern("plaintext sent.*GET /socket/apple")
        .containsPattern("plaintext received.*GET /socket/apple")
        .containsPattern("plaintext sent.*GET /engine/apple")
        .doesNotContain("JZ");
    assertThat(shunt(0, "show", "--summary", "two"))
        .contains("\"GET /socket/apple\" [204]", "\"GET /engine/apple\" [204]");
    shunt(0, "diff", MASKS, "one", "two");
    assertThat(shunt(1, "diff", MASKS, "one", "changed"))
        .contains("/engine/ample", "2 differences");
    sandbox.shunt("diff", "one", "closed").start().awaitRefusal("plaintext=true in one run only");
    shunt(0, "report", "-o", "page.html", "one");
    assertThat(
            Files.readString(sandbox.workDir().resolve("page.html")).replaceAll("sha256-[^']*", ""))
        .contains("GET /engine/apple")
        .doesNotContain("JZ");
  }

  @ParameterizedTest
  @CsvSource({"socket, socket failed, engine 204", "engine, socket 204, engine failed"})
  void aFaultFindsItsTextInside(String way, String first, String second) throws Exception {
    assertThat(
            secretive("apple")
                .dummy("plaintext=true,faults=reset:direction=out:contains=/" + way)
                .run()
                .stdout())
        .containsExactly(first, second);
  }

  @ParameterizedTest
  @CsvSource({
    "request=GET /socket, socket failed, engine 204",
    "answer=GET /socket, socket failed, engine 204",
    "request=GET /engine, socket 204, engine failed",
    "answer=GET /engine, socket 204, engine failed"
  })
  void aRequestIsFoundInsideWithNoOptionAndNoNoise(String aim, String first, String second)
      throws Exception {
    Jvm jvm = secretive("apple").dummy("print=false,faults=reset:count=9:" + aim).run();

    assertThat(jvm.stdout()).containsExactly(first, second);
    assertThat(jvm.stderr()).isEmpty();
  }

  @Test
  void sessionsThatAreOlderThanAnAttachAreSeenToo() throws Exception {
    Jvm jvm = secretive("apple", "again").start();
    jvm.awaitLine("engine 204");
    shunt(0, "attach", jvm.pid(), "--for", "1500ms", "--set", "trace=t,plaintext=true");

    assertThat(shunt(0, "show", "--summary", "t"))
        .contains("\"GET /socket/apple\" [204]", "\"GET /engine/apple\" [204]")
        .doesNotContain("opened at");
    assertThat(jvm.stdout()).noneMatch(line -> line.endsWith("failed"));
  }

  private JvmCommand secretive(Object... arguments) throws Exception {
    return sandbox
        .java(
            Secretive.class,
            Stream.concat(
                    Stream.of(sandbox.keyStore(), Sandbox.KEY_STORE_PASSWORD), Stream.of(arguments))
                .toArray())
        .trusting(sandbox.keyStore())
        .flags("-XX:TieredStopAtLevel=1");
  }

  private String shunt(int status, Object... arguments) throws Exception {
    Jvm shunt = sandbox.shunt(arguments).start();
    assertThat(shunt.awaitExit()).as("%s", shunt).isEqualTo(status);
    return String.join("\n", shunt.stdout());
  }
}
