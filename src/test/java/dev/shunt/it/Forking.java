package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.program.Talk;
import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;

/** A test with a sandbox, and the simplest conversation to run in it. */
abstract class Forking {
  /** Options that put a ping-pong on the ring however busy the machine is. */
  static final String EAGER = "pair=always,backoff=false,spin=60s,contact=60s";

  static final String REPORTING = EAGER + ",log=info";

  @AutoClose final Sandbox sandbox = new Sandbox();

  /** Both ends of one connection in one JVM. */
  JvmCommand talk() {
    return sandbox.java(Talk.class, Wire.WARM_UP_ROUNDS, 1);
  }

  /** Runs the ends in two JVMs, and returns the server and the client. */
  List<Jvm> talk(UnaryOperator<JvmCommand> serverSetUp, UnaryOperator<JvmCommand> clientSetUp)
      throws IOException, InterruptedException {
    Jvm server = serverSetUp.apply(oneEnd("0")).start();
    Jvm client = clientSetUp.apply(oneEnd(server.awaitLine("port "))).run();
    return List.of(server.awaitSuccess(), client);
  }

  JvmCommand oneEnd(String port) {
    return sandbox.java(Talk.class, Wire.WARM_UP_ROUNDS, 1, port);
  }

  static void assertOnRing(Jvm jvm) {
    assertThat(jvm.connections())
        .as("%s", jvm)
        .isNotEmpty()
        .allMatch(report -> report.sentRing() > 0 && report.receivedRing() > 0, "on the ring");
  }

  /** Requires every connection to have stayed on TCP, for one of these reasons. */
  static void assertOnTcp(Jvm jvm, String... reasons) {
    assertNoRing(jvm);
    assertThat(jvm.connections())
        .as("%s", jvm)
        .isNotEmpty()
        .extracting(ConnectionReport::reason)
        .isSubsetOf(reasons);
  }

  static void assertNoRing(Jvm jvm) {
    assertThat(jvm.connections()).as("%s", jvm).allMatch(report -> report.ringBytes() == 0);
    assertThat(jvm.stderr()).as("%s", jvm).allMatch(line -> line.startsWith("shunt "));
    assertThat(jvm.warnings()).as("%s", jvm).hasSizeLessThanOrEqualTo(1);
  }
}
