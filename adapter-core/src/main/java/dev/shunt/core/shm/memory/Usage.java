package dev.shunt.core.shm.memory;

import dev.shunt.core.shm.ring.Duplex;

/** What use a connection makes of its segment, as the keeper sees it from tick to tick. */
public final class Usage {
  /** With fewer in a tick, a connection is idle. */
  private static final int ACTIVE_CALLS = 4;

  /** A connection with fewer in all has had no use of its segment. */
  private static final int FRUITFUL_CALLS = 32;

  private static final int NEGLECT_TICKS = 5;

  /** The peer's kernel is sure to take so many without waiting for the reader. */
  private static final int SMALL_BYTES = 8 << 10;

  private final Duplex duplex;
  private final long neglectTicks;

  private long calls;
  private long idleTicks;
  private long ringBytes;
  private long unreadTicks;

  public Usage(Duplex duplex, long contactNanos) {
    this.duplex = duplex;
    this.neglectTicks = Math.max(NEGLECT_TICKS, contactNanos / Keeper.TICK_NANOS);
  }

  public static boolean isFruitful(Duplex duplex) {
    return duplex.calls() >= FRUITFUL_CALLS;
  }

  public void tick() {
    idleTicks = duplex.calls() - calls < ACTIVE_CALLS ? idleTicks + 1 : 0;
    calls = duplex.calls();
    int unread = duplex.door.ringBytes() == ringBytes ? duplex.door.lastBytesInRing() : 0;
    unreadTicks = unread > 0 && unread <= SMALL_BYTES ? unreadTicks + 1 : 0;
    ringBytes = duplex.door.ringBytes();
  }

  public boolean isIdleFor(long ticks) {
    return idleTicks >= ticks;
  }

  /** Whether a message lies unread in the ring. Native code may be waiting for it in the kernel. */
  public boolean hasNeglectedBytes() {
    return unreadTicks >= neglectTicks;
  }
}
