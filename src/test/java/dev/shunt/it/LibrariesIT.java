package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.program.H2Client;
import dev.shunt.it.program.H2Server;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Unmodified libraries from Maven Central. */
class LibrariesIT extends Forking {
  @Test
  void h2ReturnsTheRightRowsOverTheRing() throws Exception {
    String options = "log=info,backoff=false,spin=60s,contact=60s";
    Jvm server = sandbox.java(H2Server.class).libraries("h2-").adapter(options).start();
    String port = server.awaitLine("port ");
    Jvm client = sandbox.java(H2Client.class, port).libraries("h2-").adapter(options).run();
    server.send("");
    server.awaitSuccess();

    List<String> twice =
        IntStream.range(0, 2 * H2Client.ROWS)
            .map(i -> i % H2Client.ROWS + 1)
            .mapToObj(id -> id + " square " + id * id)
            .toList();
    assertThat(client.stdout()).isEqualTo(twice);
    assertThat(client.connections())
        .singleElement()
        .matches(report -> report.sentRing() > report.sentTcp(), "asked mostly on the ring")
        .matches(report -> report.receivedRing() > report.receivedTcp(), "answered likewise");
  }
}
