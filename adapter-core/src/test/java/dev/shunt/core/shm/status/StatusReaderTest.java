package dev.shunt.core.shm.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;

class StatusReaderTest {
  private static final VarHandle WORDS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int SLOT = StatusLayout.HEADER_SIZE;

  private final ByteBuffer file = ByteBuffer.allocateDirect(SLOT + StatusLayout.SLOT_SIZE);

  @Test
  void aSlotThatChangesHandsNeverShowsAnotherConnectionsCount() throws InterruptedException {
    WORDS.setVolatile(file, StatusLayout.MAGIC, StatusLayout.MAGIC_VALUE);
    WORDS.setVolatile(file, StatusLayout.VERSION, StatusLayout.LAYOUT_VERSION);
    Thread agent = new Thread(this::reuseTheSlot);
    agent.start();
    try {
      for (int seen = 0; seen < 20_000; ) {
        for (AgentStatus.Link link : new StatusReader(file).agent("a").connections()) {
          assertThat(link.receivedTcp()).isEqualTo(link.number());
          seen++;
        }
      }
    } finally {
      agent.interrupt();
      agent.join();
    }
  }

  private void reuseTheSlot() {
    for (long number = 1; !Thread.currentThread().isInterrupted(); number++) {
      WORDS.setVolatile(file, SLOT + StatusLayout.NUMBER, 0L);
      WORDS.setVolatile(file, SLOT + StatusLayout.RECEIVED_TCP, number);
      WORDS.setVolatile(file, SLOT + StatusLayout.NUMBER, number);
      for (int pause = 0; pause < 100; pause++) {
        Thread.onSpinWait();
      }
    }
  }
}
