package dev.shunt.core.shm.ring;

import dev.shunt.core.support.Detour;
import java.io.IOException;

/**
 * Spaces a reader's looks at the gate while small writes stream in, since each look takes the
 * gate's cache line from the writer. It pauses now and then on trial, and goes on pausing while
 * that finds at least twice the bytes, which it never does in a dialogue. Only the reader may call.
 */
final class Pacer {
  private static final long INTERVAL_NANOS = 1_000;
  private static final int LOOKS_PER_TRIAL = 256;

  /** Beyond this, copying costs more than the gate does. */
  private static final int SMALL_BYTES = 1024;

  private static final Detour<Pacer> PACE =
      new Detour<>() {
        @Override
        protected long run(Pacer pacer, long unused) {
          pacer.pace();
          return 0;
        }
      };

  /** The bytes that the latest look has found; 0 if none has since the last pause. */
  int found;

  private int freeLooks;
  private int pacedLooks;
  private int unpacedBytes;
  private long lastLook;

  boolean isPacing() {
    return pacedLooks > 0;
  }

  void beforeLook() throws IOException {
    if (--freeLooks < 0) {
      PACE.take(this, 0);
    }
  }

  private void pace() {
    freeLooks = 0;
    if (found == 0) {
      return;
    }
    if (pacedLooks == 0) {
      unpacedBytes = found;
      lastLook = System.nanoTime();
    }
    if (pacedLooks == LOOKS_PER_TRIAL) {
      // One look without a pause shows what the next trial must beat.
      pacedLooks = 0;
    } else if (pacedLooks == 0 ? found > SMALL_BYTES : found < 2 * unpacedBytes) {
      pacedLooks = 0;
      freeLooks = LOOKS_PER_TRIAL;
    } else {
      pacedLooks++;
      long now;
      while ((now = System.nanoTime()) - lastLook < INTERVAL_NANOS) {
        Thread.onSpinWait();
      }
      lastLook = now;
    }
    found = 0;
  }
}
