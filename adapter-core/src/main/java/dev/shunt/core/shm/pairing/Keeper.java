package dev.shunt.core.shm.pairing;

import dev.shunt.core.Host;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Gives back the memory that is not being used, since an idle connection makes no call that could.
 * Its thread lives only while the process has spares, or holds many segments.
 */
public final class Keeper implements Runnable {
  private static final long TICK_NANOS = 100_000_000;
  private static final int IDLE_TICKS = 50;
  private static final int IDLE_TICKS_WHEN_SHORT = 2;

  private final Host host;
  private final Budget budget;
  private final Spares spares;
  private final Set<Pairing> holders = new HashSet<>();
  private boolean running;

  /** Somebody has asked for a sweep since the last one began. */
  private boolean wanted;

  Keeper(Host host, Budget budget, Spares spares) {
    this.host = host;
    this.budget = budget;
    this.spares = spares;
  }

  /** The connection holds a segment. It may still be listed from an earlier one. */
  synchronized void add(Pairing holder) {
    holders.add(holder);
    if (budget.holdsMany()) {
      wake();
    }
  }

  synchronized void remove(Pairing holder) {
    holders.remove(holder);
  }

  synchronized void wake() {
    wanted = true;
    if (!running) {
      try {
        host.startThread("shunt-memory", this);
        running = true;
      } catch (OutOfMemoryError | SecurityException noThread) {
        // The memory stays until the next try, or until the connections close.
      }
    }
  }

  @Override
  public void run() {
    boolean goesOn = true;
    while (goesOn) {
      try {
        // An application may interrupt every thread that it finds.
        Thread.interrupted();
        LockSupport.parkNanos(TICK_NANOS);
        goesOn = sweep();
      } catch (OutOfMemoryError | NoClassDefFoundError heapFull) {
        // The next tick tries again.
      }
    }
  }

  /** One tick's work. Returns whether there must be another. */
  public boolean sweep() {
    spares.expire();
    boolean many = budget.holdsMany();
    int idleTicks =
        !many ? Integer.MAX_VALUE : budget.canSpare(0) ? IDLE_TICKS : IDLE_TICKS_WHEN_SHORT;
    boolean unfinished = false;
    for (Pairing holder : beginSweep()) {
      unfinished |= holder.giveBackIfIdle(idleTicks);
    }
    return endSweep(unfinished || budget.holdsMany() || !spares.isEmpty());
  }

  private synchronized List<Pairing> beginSweep() {
    wanted = false;
    return new ArrayList<>(holders);
  }

  private synchronized boolean endSweep(boolean hasWork) {
    running = hasWork || wanted;
    return running;
  }
}
