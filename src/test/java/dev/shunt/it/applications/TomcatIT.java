package dev.shunt.it.applications;

import static dev.shunt.it.applications.Application.DEFAULTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tomcat 11 against the JDK's HTTP clients, with and without TLS. */
class TomcatIT extends Serving {
  private WebSite site;

  @BeforeEach
  void createSite() throws Exception {
    site = new WebSite(sandbox).withTls();
  }

  @Test
  void nioUsesTheRingExceptForSendfile() throws Exception {
    for (Visit visit : site.visit(tomcat("Nio", PATIENT_RING), PATIENT_RING)) {
      if (visit.tls()) {
        visit.assertAllUsedTheRing();
      } else {
        visit.assertAllButTheDownloadUsedTheRing();
      }
    }
  }

  @Test
  void everyByteArrivesWithDefaultOptions() throws Exception {
    Jvm server = tomcat("Nio", DEFAULTS);
    site.visit(server, DEFAULTS);
    assertFreeToUseTheRing(server);
  }

  @Test
  void connectionsOfAHundredRequestsUseTheRing() throws Exception {
    assertThat(site.shareOfGreetings(tomcat("Nio", PATIENT_WHEN_BUSY), PATIENT_WHEN_BUSY))
        .isGreaterThan(0.8);
  }

  @Test
  void nio2StaysOnTcpAndSaysWhy() throws Exception {
    Jvm server = tomcat("Nio2", PATIENT_RING);
    site.visit(server, PATIENT_RING).forEach(Visit::assertAllStayedOnTcp);

    // Tomcat also connects to itself, to wake its acceptor.
    assertThat(server.connections())
        .as("%s", server)
        .filteredOn(connection -> connection.receivedTcp() > 0)
        .extracting(ConnectionReport::reason)
        .containsOnly("asynchronous");
  }

  private Jvm tomcat(String connector, String options) throws IOException {
    return new Application("tomcat")
        .java(sandbox, "dev.shunt.apps.tomcat.TomcatServer", connector)
        .adapter(options)
        .start();
  }
}
