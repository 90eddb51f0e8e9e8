package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

/** A test of a server that answers requests. */
@Tag("heavy")
abstract class Serving {
  /** Waits long enough for an answer that a cold JVM on a loaded machine has to compute. */
  static final String PATIENT_RING = Application.FORCED_RING + ",spin=50ms";

  /** The same, but a connection must get busy to pair, unless it finds a spare. */
  static final String PATIENT_WHEN_BUSY = PATIENT_RING + ",pair=busy";

  @AutoClose final Sandbox sandbox = new Sandbox();

  static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }

  /** With default options the load decides what uses the ring, but nothing else may keep it off. */
  static void assertFreeToUseTheRing(Jvm server) {
    assertThat(server.warnings()).as("%s", server).isEmpty();
    assertThat(server.connections())
        .as("%s", server)
        .isNotEmpty()
        .extracting(ConnectionReport::reason)
        .isSubsetOf("", "not-paying", "not-busy", "no-answer", "closed");
  }
}
