package dev.shunt.core.shm.waiting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RunQueueGaugeTest {
  private static final long ENOUGH_NANOS = 10_000_000;
  private static final long PATIENCE_NANOS = 20_000_000_000L;

  private volatile boolean over;

  /** Load can only lengthen the queue, so this cannot fail on a busy machine. */
  @Test
  void seesAThreadQueueBehindBusyOnes() {
    assumeTrue(Files.exists(Path.of("/proc/thread-self/schedstat")), "this kernel does not say");
    RunQueueGauge gauge = new RunQueueGauge();
    long start = System.nanoTime();
    long queued = gauge.takeQueuedNanos();
    assertThat(queued).isZero();
    try {
      for (int i = 0; i < 3 * Runtime.getRuntime().availableProcessors(); i++) {
        new Thread(this::keepBusy).start();
      }
      while (queued < ENOUGH_NANOS && System.nanoTime() - start < PATIENCE_NANOS) {
        queued += gauge.takeQueuedNanos();
      }
    } finally {
      over = true;
    }
    assertThat(queued).isGreaterThanOrEqualTo(ENOUGH_NANOS);
  }

  private void keepBusy() {
    while (!over) {
      Thread.onSpinWait();
    }
  }
}
