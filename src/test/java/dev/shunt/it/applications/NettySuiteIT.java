package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Sandbox;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Netty's own socket tests. Each count is that of a run without an agent. */
@Tag("heavy")
class NettySuiteIT {
  @AutoClose final Sandbox sandbox = new Sandbox();

  @ParameterizedTest
  @CsvSource({"netty-suite, nio, 169", "netty-suite, epoll, 169", "netty-suite-4.1, epoll, 155"})
  void passesOverTheRing(String module, String transport, int tests) throws Exception {
    Jvm suite =
        new Application(module)
            .java(sandbox, "dev.shunt.apps.netty.Suite", transport)
            // Netty 4.1 makes its certificates with these internals.
            .flags("--add-opens=java.base/sun.security.x509=ALL-UNNAMED")
            .adapter(Application.FORCED_RING)
            .flags("-Djava.io.tmpdir=" + sandbox.workDir())
            .start()
            .deadline(Duration.ofMinutes(5))
            .awaitSuccess();

    assertThat(suite.stdout())
        .containsExactly("passed=" + tests + " failed=0 aborted=0 disabled=1");
    assertThat(suite.warnings()).isEmpty();
    assertThat(Traffic.sent(suite.connections()).ringShare()).isGreaterThan(0.1);
    assertThat(sandbox.shmFiles()).isEmpty();
  }
}
