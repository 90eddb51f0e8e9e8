package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Namespace;
import dev.shunt.it.program.Severed;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What happens to a connection in the kernel also happens to its ring. */
class KernelContactIT extends Forking {
  /** With the default {@code contact}. */
  private static final String SPINNING = "log=info,pair=always,backoff=false,spin=60s";

  private Jvm server;
  private Jvm client;

  @Test
  void aReaderKilledWithRingBytesUnreadResetsItsPeer() throws Exception {
    start("deaf", "receipt", REPORTING, List.of());
    server.awaitLine("warm");
    server.kill();

    assertThat(outcome()).isEqualTo("Connection reset");
    assertThat(client.connections().get(0).sentRing() % 100).as("the last byte").isEqualTo(1);
  }

  @Test
  void aDeadReaderCostsOneWrite() throws Exception {
    start("echo", "writes", SPINNING, List.of());
    server.kill();

    assertThat(outcome()).isEqualTo("1");
  }

  @Test
  void noAnswerCrossesAFirewall() throws Exception {
    try (Namespace namespace = Namespace.create()) {
      start("echo", "answers", SPINNING, namespace.enter());
      namespace.nft("table inet t { chain c { type filter hook input priority 0; drop; }; }");

      assertThat(outcome()).as("but for one that was on its way").isIn("0", "1");
    }
  }

  @Test
  void noAnswerFollowsAResetFromOutside() throws Exception {
    try (Namespace namespace = Namespace.create()) {
      start("echo", "answers", SPINNING, namespace.enter());
      String killed = namespace.run("ss -HKt state established 2>/dev/null || true");
      assumeTrue(!killed.isBlank(), "this kernel does not let ss end a connection");

      assertThat(outcome()).as("but for one that was on its way").isIn("0", "1");
    }
  }

  private void start(String serverPart, String clientPart, String options, List<String> wrapper)
      throws Exception {
    server = sandbox.java(Severed.class, 0, serverPart).adapter(options).under(wrapper).start();
    String port = server.awaitLine("port ");
    client = sandbox.java(Severed.class, port, clientPart).adapter(options).under(wrapper).start();
    client.awaitLine("warm");
  }

  private String outcome() throws Exception {
    client.send("");
    String outcome = client.awaitLine("outcome ");
    assertOnRing(client.awaitSuccess());
    return outcome;
  }
}
