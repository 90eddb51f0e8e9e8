package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Sandbox;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Netty's own socket tests. Each count is that of a run without an agent. */
@Tag("heavy")
class NettySuiteIT {
  @AutoClose final Sandbox sandbox = new Sandbox();

  @ParameterizedTest
  @ValueSource(strings = {"nio", "epoll"})
  void netty42PassesOverTheRing(String transport) throws Exception {
    passesOverTheRing("netty-suite", 169, transport);
  }

  /**
   * Netty 4.1 closes a lingering socket on another thread while its loop still reads it. With no
   * agent too, that read can take the bytes of the next connection that gets the descriptor.
   */
  @Test
  void netty41PassesOverTheRing() throws Exception {
    passesOverTheRing("netty-suite-4.1", 152, "epoll", ".*SoLinger(Set|NoAssertError).*");
  }

  private void passesOverTheRing(String module, int tests, Object... arguments) throws Exception {
    Jvm suite =
        new Application(module)
            .java(sandbox, "dev.shunt.apps.netty.Suite", arguments)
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
