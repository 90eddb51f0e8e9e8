package dev.shunt.core;

import dev.shunt.core.support.Attachment;
import java.io.IOException;
import java.util.List;

/** What the layers know of one selector. */
public abstract class Selection extends Attachment.Holder {

  /** A wake-up has come since the last select ended. Owned by the shared-memory layer. */
  public volatile boolean woken;

  /** Owned by the fault layer, which may make several selects of one. */
  public volatile boolean wokenDuringFault;

  private final ReadyKeys ready = new ReadyKeys();

  private volatile boolean passHolds;
  private long passSelects;

  /** The kernel's own select, which fills {@link #ready}. Only the {@link Kernel} calls this. */
  public abstract void poll(long timeoutMillis) throws IOException;

  /** Valid within a call on the selector or one of its registrations. */
  public abstract List<Registration> registrations();

  /** The record of the select in progress. Only the selecting thread may use it. */
  public final ReadyKeys ready() {
    return ready;
  }

  /**
   * Counts a select, and returns whether it may skip the shared-memory layer. It must then only
   * clear {@link #woken}. Only the selecting thread may call.
   */
  public final boolean usePass() {
    return passHolds && passSelects-- > 0;
  }

  public final void grantPass(long selects) {
    passSelects = selects;
    passHolds = true;
  }

  /** Any thread may call. */
  public final void endPass() {
    passHolds = false;
  }
}
