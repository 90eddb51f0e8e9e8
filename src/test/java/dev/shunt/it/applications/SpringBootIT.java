package dev.shunt.it.applications;

import static dev.shunt.it.applications.Application.DEFAULTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Spring Boot's fat jars, started with {@code java -jar}, against the JDK's HTTP clients. */
class SpringBootIT extends Serving {
  private WebSite site;

  @BeforeEach
  void createSite() throws IOException {
    site = new WebSite(sandbox);
  }

  @Test
  void mvcUsesTheRing() throws Exception {
    site.visit(boot("spring-mvc", PATIENT_RING), PATIENT_RING).forEach(Visit::assertAllUsedTheRing);
  }

  @Test
  void mvcsShortConnectionsUseTheRing() throws Exception {
    assertThat(site.shareOfGreetings(boot("spring-mvc", PATIENT_WHEN_BUSY), PATIENT_WHEN_BUSY))
        .isGreaterThan(0.8);
  }

  @Test
  void webFluxUsesTheRingExceptForSendfile() throws Exception {
    Jvm server = boot("spring-webflux", PATIENT_RING);
    site.visit(server, PATIENT_RING).forEach(Visit::assertAllButTheDownloadUsedTheRing);
    assertThat(server.warnings()).isEmpty();
  }

  @Test
  void everyByteArrivesFromWebFluxWithDefaultOptions() throws Exception {
    Jvm server = boot("spring-webflux", DEFAULTS);
    site.visit(server, DEFAULTS);
    assertFreeToUseTheRing(server);
  }

  private Jvm boot(String module, String options) throws IOException {
    return sandbox
        .javaJar(new Application(module).jar().resolveSibling("app-fat.jar"))
        .flags("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + sandbox.workDir())
        .adapter(options)
        .start();
  }
}
