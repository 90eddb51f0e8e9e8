package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Sandbox;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Netty's own socket tests, on NIO. */
@Tag("heavy")
class NettySuiteIT {
  @AutoClose final Sandbox sandbox = new Sandbox();

  @Test
  void passesOverTheRing() throws Exception {
    Jvm suite =
        new Application("netty-suite")
            .java(sandbox, "dev.shunt.apps.netty.Suite")
            .adapter(Application.FORCED_RING)
            .flags("-Djava.io.tmpdir=" + sandbox.workDir())
            .start()
            .deadline(Duration.ofMinutes(5))
            .awaitSuccess();

    assertThat(suite.stdout()).containsExactly("passed=169 failed=0 aborted=0 disabled=1");
    assertThat(suite.warnings()).isEmpty();
    assertThat(Traffic.sent(suite.connections()).ringShare()).isGreaterThan(0.1);
    assertThat(sandbox.shmFiles()).isEmpty();
  }
}
