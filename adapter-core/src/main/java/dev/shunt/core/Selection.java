package dev.shunt.core;

import dev.shunt.core.support.Attachment;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the layers know of one selector. */
public abstract class Selection extends Attachment.Holder {

  /** A wake-up has come since the last select ended. Owned by the shared-memory layer. */
  public volatile boolean woken;

  /** The kernel may have events that its last poll did not report. Owned by that layer too. */
  public volatile boolean kernelPollDue;

  /** What selects on its rings, once that layer has heard of it. */
  public volatile RingCalls.@Nullable Selector rings;

  /** Owned by the fault layer, which may make several selects of one. */
  public volatile boolean wokenDuringFault;

  private final ReadyKeys ready = new ReadyKeys();

  private volatile boolean onTcp;
  private long selectsOnTcp;

  /** The kernel's own select, which fills {@link #ready}. Only the {@link Kernel} calls this. */
  public abstract void poll(long timeoutMillis) throws IOException;

  /** Valid within a call on the selector or one of its registrations. */
  public abstract List<Registration> registrations();

  /** The record of the select in progress. Only the selecting thread may use it. */
  public final ReadyKeys ready() {
    return ready;
  }

  /** A key has new interests or was cancelled. Any thread may call. */
  public final void noteChange(Registration key) {
    // The kernel may hold events for a new interest, and its poll deregisters cancelled keys.
    if (key.interests() != 0) {
      kernelPollDue = true;
    }
  }

  /**
   * Counts a select, and returns whether it is in TCP mode, where no ring needs a look. It must
   * then only clear {@link #woken}. Only the selecting thread may call.
   */
  public final boolean countSelectOnTcp() {
    return onTcp && selectsOnTcp-- > 0;
  }

  public final void useTcp(long selects) {
    selectsOnTcp = selects;
    onTcp = true;
  }

  /** Any thread may call. */
  public final void useRings() {
    onTcp = false;
  }
}
