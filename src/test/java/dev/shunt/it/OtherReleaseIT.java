package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

/** Agents that lay out shared memory differently. */
class OtherReleaseIT extends Forking {
  private static final String SEGMENT = "dev/shunt/core/shm/memory/Segment";

  @Test
  void theyTalkOverTcpUntilBothEndsHaveOneRelease() throws Exception {
    Path other = adapterOfAnotherLayout();

    List<Jvm> mixed =
        talk(server -> server.adapter(REPORTING), client -> client.agent(other, REPORTING));
    // Only the end that finds the other's offer learns its layout.
    mixed.forEach(jvm -> assertOnTcp(jvm, "other-version", "no-answer"));
    assertThat(mixed)
        .flatMap(Jvm::connections)
        .map(ConnectionReport::reason)
        .contains("other-version");

    talk(server -> server.agent(other, REPORTING), client -> client.agent(other, REPORTING))
        .forEach(Forking::assertOnRing);
  }

  /** The packaged adapter, with one class compiled again under another layout number. */
  private Path adapterOfAnotherLayout() throws IOException {
    Path folder = sandbox.workDir();
    String source = Files.readString(Jars.built("adapter-core/src/main/java/" + SEGMENT + ".java"));
    Path changed =
        Files.writeString(
            folder.resolve("Segment.java"),
            source.replace("LAYOUT_VERSION = ", "LAYOUT_VERSION = 1 + "));
    String[] arguments = {"--release", "17", "-proc:none", "-d", folder + "", changed + ""};
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
        .isZero();

    byte[] compiled = Files.readAllBytes(folder.resolve(SEGMENT + ".class"));
    return Jars.changedAdapter(folder, SEGMENT, original -> compiled);
  }
}
