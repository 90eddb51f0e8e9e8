package dev.shunt.core;

import java.lang.ref.WeakReference;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the layers know of one selector. The application may drop that without closing it. */
public final class Selection extends WeakReference<Selector> {
  /** The interests of a cancelled key. */
  public static final int CANCELLED = -1;

  /** Owned by the shared-memory layer. */
  public volatile @Nullable Object pathState;

  /** A wake-up has come since the last select ended. Owned by that layer too. */
  public volatile boolean woken;

  /** Owned by the trace layer. */
  public volatile @Nullable Object traceState;

  /** Owned by the fault layer, which may make several selects of one. */
  public volatile boolean wokenDuringFault;

  private final ReadyKeys ready = new ReadyKeys();

  private volatile boolean passHolds;
  private long passSelects;

  public Selection(Selector selector) {
    super(selector);
  }

  /** Valid within a call on the selector or one of its keys. */
  public Selector selector() {
    return Objects.requireNonNull(get());
  }

  /** The record of the select in progress. Only the selecting thread may use it. */
  public ReadyKeys ready() {
    return ready;
  }

  /**
   * Counts a select, and returns whether it may skip the shared-memory layer. It must then only
   * clear {@link #woken}. Only the selecting thread may call.
   */
  public boolean usePass() {
    return passHolds && passSelects-- > 0;
  }

  public void grantPass(long selects) {
    passSelects = selects;
    passHolds = true;
  }

  /** Any thread may call. */
  public void endPass() {
    passHolds = false;
  }

  /** The key's {@code OP_*} bits, or {@link #CANCELLED}. */
  public static int interestsOf(SelectionKey key) {
    try {
      return key.isValid() ? key.interestOps() : CANCELLED;
    } catch (CancelledKeyException cancelledMeanwhile) {
      return CANCELLED;
    }
  }
}
