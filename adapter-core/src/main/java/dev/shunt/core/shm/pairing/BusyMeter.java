package dev.shunt.core.shm.pairing;

/**
 * Decides when a connection is busy enough to repay pairing. Its reader and writer race on the
 * counts, which at worst miscounts.
 */
public final class BusyMeter {
  /** A connection is busy after so many calls within a window; pairing costs about as much. */
  private static final int BUSY_CALLS = 128;

  /** One whose calls are this large on average needs a large ring, which takes more to repay. */
  private static final long BULK_BYTES_PER_CALL = 16 << 10;

  private static final long BUSY_BULK_BYTES = 64 << 20;

  private static final long WINDOW_NANOS = 1_000_000_000;

  private final BusyBar bar;
  private final boolean alwaysBusy;

  private volatile boolean busy;
  private boolean bulk;
  private boolean windowOpen;
  private long windowStart;
  private long callsBeforeWindow;
  private long bytesBeforeWindow;
  private long bytesUntilBusy;

  public BusyMeter(BusyBar bar, boolean alwaysBusy) {
    this.bar = bar;
    this.alwaysBusy = alwaysBusy;
    this.busy = alwaysBusy;
  }

  /** Counts anew from these totals. */
  void restart(long totalCalls, long totalBytes) {
    windowOpen = false;
    callsBeforeWindow = totalCalls;
    bytesBeforeWindow = totalBytes;
    busy = alwaysBusy;
  }

  boolean isBusy() {
    return busy;
  }

  /** Valid once it is busy. */
  boolean isBulk() {
    return bulk;
  }

  /** Takes the connection's totals so far, every few calls. */
  public void observe(long totalCalls, long totalBytes) {
    if (busy) {
      return;
    }
    if (!windowOpen) {
      windowOpen = true;
      windowStart = System.nanoTime();
    }
    long calls = totalCalls - callsBeforeWindow;
    long bytes = totalBytes - bytesBeforeWindow;
    int shift = bar.doublings(windowStart);
    boolean large = bytes >= calls * BULK_BYTES_PER_CALL;
    if (large ? bytes >= BUSY_BULK_BYTES << shift : calls >= BUSY_CALLS << shift) {
      windowOpen = false;
      callsBeforeWindow = totalCalls;
      bytesBeforeWindow = totalBytes;
      bytesUntilBusy = totalBytes;
      bulk = large;
      if (System.nanoTime() - windowStart <= WINDOW_NANOS << shift) {
        busy = true;
      }
    }
  }

  /** A connection has repaid pairing if it carried as much again afterwards. */
  public void closed(long totalBytes) {
    if (busy && bytesUntilBusy > 0) {
      if (totalBytes >= 2 * bytesUntilBusy) {
        bar.lower();
      } else {
        bar.raise(System.nanoTime());
      }
    }
  }

  /** A connection that has made good use of a spare repays the one that left it. */
  void usedSpare() {
    bar.lower();
  }
}
