package dev.shunt.it.preload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;

/** A test of two processes that talk, each with the adapter or the library. */
abstract class Echoing {
  static final String EAGER = "log=info,backoff=false,spin=50ms,contact=60s";

  @AutoClose final Sandbox sandbox = new Sandbox();

  Jvm server;
  Jvm client;

  JvmCommand echoes(Object argument) {
    return sandbox.java(Echoes.class, argument).flags("-XX:TieredStopAtLevel=1");
  }

  void talk(UnaryOperator<JvmCommand> serverSetUp, UnaryOperator<JvmCommand> clientSetUp)
      throws Exception {
    server = serverSetUp.apply(echoes("server")).start();
    client = clientSetUp.apply(echoes(server.awaitLine("port "))).start();
    client.awaitLine("talking");
  }

  /** Returns the reports of both ends. */
  List<ConnectionReport> finish() throws Exception {
    client.send("");
    return Stream.of(client.awaitSuccess(), server.awaitSuccess())
        .flatMap(end -> end.connections().stream())
        .toList();
  }

  void finishOnTheRing() throws Exception {
    assertThat(finish())
        .as("%s%n%s", server, client)
        .hasSize(2)
        .allMatch(report -> report.sentRing() > 0 && report.receivedRing() > 0);
  }

  List<String> stat(Object... flags) throws Exception {
    return sandbox
        .shunt(
            Stream.concat(Stream.of("stat", "--shm-dir", sandbox.shmDir()), Stream.of(flags))
                .toArray())
        .run()
        .stdout();
  }
}
