package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.program.Idle;
import dev.shunt.it.program.KernelNoDelay;
import dev.shunt.it.program.SlowPeer;
import dev.shunt.it.program.Takeover;
import org.junit.jupiter.api.Test;

/** The causes of slowness that can be seen without a stopwatch. */
class CostIT extends Forking {
  /** Replies on the ring carry no ACK, so Nagle's algorithm would hold a TCP write for 40 ms. */
  @Test
  void aPairedSocketKeepsNoDelayOnInTheKernel() throws Exception {
    Jvm jvm = sandbox.java(KernelNoDelay.class).flags(Takeover.OPENS).adapter(REPORTING).run();

    assertOnRing(jvm);
    assertThat(jvm.stdout()).hasSize(2).containsOnly("application=false kernel=1");
  }

  /** Load can only lower the reader's CPU time, so this cannot fail on a busy machine. */
  @Test
  void spinningThatFailsBacksOff() throws Exception {
    String options = "log=info,pair=always,spin=" + SlowPeer.SPIN_MILLIS + "ms";
    Jvm reader = sandbox.java(SlowPeer.class, 0).adapter(options).start();
    sandbox.java(SlowPeer.class, reader.awaitLine("port ")).adapter(options).run();

    assertThat(Integer.parseInt(reader.awaitLine("cpu ")))
        .isLessThan(SlowPeer.MESSAGES * SlowPeer.SPIN_MILLIS / 2);
    assertThat(reader.awaitSuccess().connections().get(0).paired()).isTrue();
  }

  @Test
  void waitingOnAnIdleConnectionStopsUsingCpu() throws Exception {
    Jvm jvm =
        sandbox
            .java(Idle.class)
            .adapter("log=info,pair=always,backoff=false,spin=100ms,contact=60s")
            .run();

    assertOnRing(jvm);
    assertThat(jvm.stdout()).containsExactly("asleep");
  }
}
