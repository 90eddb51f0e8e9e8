package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** The conversation of {@code applications/agents}. */
record Echo(Sandbox sandbox) {
  static final Application APPLICATION = new Application("agents");

  /** No reader sleeps, so once paired, every message crosses the ring. */
  static final String OPTIONS = Application.FORCED_RING + ",spin=60s";

  static final int CONNECTIONS = 2;

  /** In each direction of each connection. */
  static final int BYTES = 10_000;

  /** The part sent before a program disturbs its connections. */
  static final int OPENING_BYTES = 2_000;

  JvmCommand program(String name, Object... arguments) {
    return APPLICATION
        .java(sandbox, "dev.shunt.apps.agents." + name, arguments)
        .flags("-XX:TieredStopAtLevel=1");
  }

  /** Runs the client made for a server's port, and requires that it talked over the ring. */
  Jvm run(Function<String, JvmCommand> clientForPort) throws IOException, InterruptedException {
    Jvm server = program("EchoServer").adapter(OPTIONS).start();
    String port = server.awaitLine("port ");
    Jvm client = clientForPort.apply(port).run();
    server.awaitSuccess();

    List<ConnectionReport> connections =
        client.connections().stream()
            .filter(connection -> connection.peerPort() == Integer.parseInt(port))
            .toList();
    assertThat(client.warnings()).isEmpty();
    assertThat(connections).as("%s", client).hasSize(CONNECTIONS);
    for (ConnectionReport connection : connections) {
      List<ConnectionReport> one = List.of(connection);
      for (Traffic direction : List.of(Traffic.sent(one), Traffic.received(one))) {
        assertThat(direction.total()).as("%s", client).isEqualTo(BYTES);
        assertThat(direction.ring()).as("%s", client).isGreaterThan(OPENING_BYTES);
      }
    }
    return client;
  }
}
