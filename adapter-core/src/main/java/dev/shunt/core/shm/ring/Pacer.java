package dev.shunt.core.shm.ring;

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

  private int looks;
  private long unpacedBytes;
  private boolean pacing;
  private long lastLook;

  boolean isPacing() {
    return pacing;
  }

  void beforeLook() {
    while (isPacing() && System.nanoTime() - lastLook < INTERVAL_NANOS) {
      Thread.onSpinWait();
    }
  }

  void found(long bytes) {
    looks = (looks + 1) % LOOKS_PER_TRIAL;
    if (looks == 0) {
      pacing = false;
    } else if (looks == 1) {
      unpacedBytes = bytes;
      pacing = bytes <= SMALL_BYTES;
    } else {
      pacing &= bytes >= 2 * unpacedBytes;
    }
    if (pacing) {
      lastLook = System.nanoTime();
    }
  }
}
