package dev.shunt.core.shm.memory;

import dev.shunt.core.Host;
import dev.shunt.core.support.Log;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Does for a segment what its connection cannot, since an idle one makes no call. Its thread lives
 * only while the process has a segment.
 */
public final class Keeper implements Runnable {
  /** A connection that has, or lately had, a segment. */
  public interface Holder {
    /** Called at each tick. It gives its segment back once it has been idle for so many. */
    void tick(long idleTicks);
  }

  public static final long TICK_NANOS = 100_000_000;

  private static final int IDLE_TICKS = 50;
  private static final int IDLE_TICKS_WHEN_SHORT = 2;

  /** A look reads several of the kernel's files, which costs more than a quiet connection does. */
  private static final int TICKS_PER_LOOK_WHEN_AMPLE = 10;

  private final Host host;
  private final Budget budget;
  private final Spares spares;
  private final Set<Holder> holders = new HashSet<>();
  private boolean running;
  private boolean warned;

  /** Somebody has asked for a sweep since the last one began. */
  private boolean wanted;

  private int ticksUntilLook;

  /** How long a connection may be idle, as of the last look. Only the keeper's thread uses it. */
  private long idleTicks = IDLE_TICKS;

  Keeper(Host host, Budget budget, Spares spares) {
    this.host = host;
    this.budget = budget;
    this.spares = spares;
  }

  /** It may still be listed from an earlier segment. */
  public synchronized void add(Holder holder) {
    holders.add(holder);
    ticksUntilLook = 0;
    wake();
  }

  public synchronized void remove(Holder holder) {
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
      } catch (RuntimeException | Error trouble) {
        report(trouble);
      }
    }
  }

  /** One tick's work. Returns whether there must be another. */
  public boolean sweep() {
    spares.expire();
    if (isLookDue()) {
      lookAtMemory();
    }
    for (Holder holder : beginSweep()) {
      try {
        holder.tick(idleTicks == IDLE_TICKS_WHEN_SHORT && budget.isOverdrawn() ? 0 : idleTicks);
      } catch (RuntimeException | InternalError trouble) {
        report(trouble);
      }
    }
    return endSweep(!spares.isEmpty());
  }

  private synchronized boolean isLookDue() {
    boolean due = --ticksUntilLook <= 0;
    ticksUntilLook = due ? TICKS_PER_LOOK_WHEN_AMPLE : ticksUntilLook;
    return due;
  }

  private void lookAtMemory() {
    if (budget.isOverdrawn()) {
      spares.freeAll();
    }
    idleTicks =
        budget.canSpare(0)
            ? Math.max(IDLE_TICKS, host.options().contactNanos / TICK_NANOS)
            : IDLE_TICKS_WHEN_SHORT;
    if (!budget.isAmple()) {
      synchronized (this) {
        ticksUntilLook = 0;
      }
    }
  }

  private synchronized List<Holder> beginSweep() {
    wanted = false;
    return new ArrayList<>(holders);
  }

  private synchronized boolean endSweep(boolean hasSpares) {
    running = hasSpares || wanted || !holders.isEmpty();
    return running;
  }

  /** The next tick tries again. A full heap, or a security manager, is the application's affair. */
  private void report(Throwable trouble) {
    boolean expected =
        trouble instanceof OutOfMemoryError
            || trouble instanceof NoClassDefFoundError
            || trouble instanceof SecurityException;
    if (!warned && !expected) {
      warned = true;
      host.log().log(Log.Level.WARN, "cannot give shared memory back for now: " + trouble);
    }
  }
}
