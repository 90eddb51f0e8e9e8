package dev.shunt.it.applications;

import static dev.shunt.it.applications.Application.DEFAULTS;

import dev.shunt.it.harness.Jvm;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Jetty 12 against the JDK's HTTP clients, with and without TLS. */
class JettyIT extends Serving {
  private WebSite site;

  @BeforeEach
  void createSite() throws Exception {
    site = new WebSite(sandbox).withTls();
  }

  @Test
  void requestsAndFilesUseTheRing() throws Exception {
    site.visit(jetty(PATIENT_RING), PATIENT_RING).forEach(Visit::assertAllUsedTheRing);
  }

  @Test
  void everyByteArrivesWithDefaultOptions() throws Exception {
    Jvm server = jetty(DEFAULTS);
    site.visit(server, DEFAULTS);
    assertFreeToUseTheRing(server);
  }

  private Jvm jetty(String options) throws IOException {
    return new Application("jetty")
        .java(sandbox, "dev.shunt.apps.jetty.JettyServer")
        .adapter(options)
        .start();
  }
}
