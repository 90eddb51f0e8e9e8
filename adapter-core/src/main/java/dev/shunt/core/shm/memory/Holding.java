package dev.shunt.core.shm.memory;

import dev.shunt.core.TcpSocket;
import org.jspecify.annotations.Nullable;

/**
 * The segment that one end of a connection has, if any, and what it owes the {@link Store} for it.
 * Its pairing's monitor guards it.
 */
public final class Holding {
  private final Store store;

  private @Nullable Segment segment;
  private long chargedBytes;

  /** Where the segment may go when the connection has done with it. */
  private Spares.@Nullable Shelf shelf;

  private boolean borrowed;

  public Holding(Store store) {
    this.store = store;
  }

  public @Nullable Segment segment() {
    return segment;
  }

  /** Whether the segment was a spare, and so already has its rings. */
  public boolean isBorrowed() {
    return borrowed;
  }

  public boolean charge(long bytes) {
    boolean charged = store.budget.charge(bytes, chargedBytes == 0);
    chargedBytes += charged ? bytes : 0;
    return charged;
  }

  public void hold(Segment mapped) {
    segment = mapped;
  }

  /** Takes the spare that the search has just given out. */
  public void borrow(Segment spare, SpareSearch search) {
    segment = spare;
    chargedBytes = spare.chargedBytes;
    shelf = search.shelf;
    borrowed = true;
  }

  /** The socket has paired on a new segment, which later connections may take over. */
  public void offerForReuse(TcpSocket socket) {
    if (segment != null && store.isWorthKeeping(segment)) {
      shelf = store.spares.noteUse(socket);
    }
  }

  /** Takes back a proposal, and keeps its spare. Fails if the peer has accepted it. */
  public boolean withdrawProposal() {
    Segment proposed = segment;
    if (proposed == null || shelf == null || !proposed.isOfferer() || !proposed.lease.withdraw()) {
      return false;
    }
    shelve(shelf, proposed, false, false);
    return true;
  }

  /** Keeps the segment of a paired connection that has closed as a spare, or else unmaps it. */
  public void passOn(boolean fruitful) {
    Segment used = segment;
    if (used == null || shelf == null || used.isGivenBack()) {
      release();
    } else {
      shelve(shelf, used, true, fruitful);
    }
  }

  /** Unmaps the segment. No thread may be using its rings. */
  public void release() {
    if (segment != null) {
      segment.unmap();
    }
    if (chargedBytes > 0) {
      store.budget.refund(chargedBytes);
    }
    if (shelf != null) {
      store.spares.forget(shelf);
    }
    clear();
  }

  private void shelve(Spares.Shelf home, Segment spare, boolean used, boolean fruitful) {
    spare.chargedBytes = chargedBytes;
    store.spares.shelve(home, spare, used, fruitful);
    clear();
    store.keeper.wake();
  }

  private void clear() {
    chargedBytes = 0;
    segment = null;
    shelf = null;
    borrowed = false;
  }
}
