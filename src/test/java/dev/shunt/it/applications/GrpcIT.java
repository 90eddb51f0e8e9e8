package dev.shunt.it.applications;

import static dev.shunt.it.applications.Application.DEFAULTS;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** grpc-java's shaded build: unary calls on one connection, and a two-way stream on another. */
class GrpcIT extends Serving {
  private static final int UNARY_BYTES = 50_000;
  private static final int STREAMED_BYTES = 8_000_003;

  /** More than HTTP/2's own frames. A stream overflows onto TCP whenever its reader is behind. */
  private static final long PART_OF_THE_STREAM = 8192;

  private record Ends(Jvm server, Jvm client) {}

  @Test
  void usesTheRingOnItsDefaultTransport() throws Exception {
    assertOnRing(echo(PATIENT_RING).client());
  }

  @Test
  void usesTheRingWithTheNioOption() throws Exception {
    assertOnRing(echo(PATIENT_RING + ",nio=true").client());
  }

  @Test
  void everyByteArrivesWithDefaultOptions() throws Exception {
    assertFreeToUseTheRing(echo(DEFAULTS).server());
  }

  @Test
  void everyByteArrivesUnderLegalFaults() throws Exception {
    assertThat(
            echo(DEFAULTS + ",faults=short-read+short-write+zero-write+empty-read")
                .client()
                .warnings())
        .isEmpty();
  }

  private Ends echo(String options) throws IOException, InterruptedException {
    Path unary = RandomFile.write(sandbox.workDir().resolve("unary"), UNARY_BYTES);
    Path streamed = RandomFile.write(sandbox.workDir().resolve("streamed"), STREAMED_BYTES);
    Jvm server = grpc("EchoServer").adapter(options).start();
    Jvm client =
        grpc("EchoClient", server.awaitLine("port "), unary, streamed).adapter(options).run();

    server.send("");
    server.awaitSuccess();

    RandomFile.assertCopy(unary, Path.of(unary + ".echo"));
    RandomFile.assertCopy(streamed, Path.of(streamed + ".echo"));
    return new Ends(server, client);
  }

  private JvmCommand grpc(String main, Object... arguments) {
    return new Application("grpc")
        .java(sandbox, "dev.shunt.apps.grpc." + main, arguments)
        .flags("-XX:TieredStopAtLevel=1");
  }

  private static void assertOnRing(Jvm client) {
    assertThat(client.warnings()).as("%s", client).isEmpty();
    List<ConnectionReport> bySize =
        client.connections().stream().sorted(comparingLong(ConnectionReport::sent)).toList();
    assertThat(bySize).as("%s", client).hasSize(2);
    List<ConnectionReport> unary = bySize.subList(0, 1);
    assertThat(Traffic.sent(unary).ringShare()).as("%s", client).isGreaterThan(0.8);
    assertThat(Traffic.received(unary).ringShare()).as("%s", client).isGreaterThan(0.8);
    ConnectionReport stream = bySize.get(1);
    assertThat(stream.sentRing()).as("%s", client).isGreaterThan(PART_OF_THE_STREAM);
    assertThat(stream.receivedRing()).as("%s", client).isGreaterThan(PART_OF_THE_STREAM);
  }
}
