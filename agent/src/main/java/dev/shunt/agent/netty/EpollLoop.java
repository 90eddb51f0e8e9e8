package dev.shunt.agent.netty;

import static dev.shunt.core.SocketCalls.POLL_IN;
import static dev.shunt.core.SocketCalls.POLL_PEER_END;

import dev.shunt.core.Layers;
import dev.shunt.core.ReadyKeys;
import dev.shunt.core.Registration;
import dev.shunt.core.Router;
import dev.shunt.core.Selection;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.internal.misc.Unsafe;

/**
 * One event loop as a selector. Many of its events come only once, so none is ever dropped: what
 * does not fit into Netty's array waits for the next call. Unless stated, only its thread may call.
 */
final class EpollLoop extends Selection {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long FOREVER = -1;
  private static final int NO_TIMER = -1;

  final int epoll;
  final Natives natives;
  final EpollRegistry registry;
  private final Layers layers;
  private final Router router;
  private final int eventSize;
  private final int numberOffset;

  /** Of the loop's own descriptors, whose events the layers do not see. */
  private final ArrayDeque<EpollRegistration> fired = new ArrayDeque<>();

  /** A wake-up has skipped the kernel. Whoever clears this delivers it, so Netty gets it once. */
  private final AtomicBoolean wakeUpOwed = new AtomicBoolean();

  /** Odd while the loop's thread may be looking at rings. */
  private final AtomicInteger looks = new AtomicInteger();

  private int delivered;

  // The wait in progress.
  private long events;
  private int capacity;
  private int timer;
  private int seconds;
  private int nanos;
  private long threshold;
  private long deadline;
  private long timerUse;

  EpollLoop(NettyLifeCycle frontEnd, int epoll) {
    this.epoll = epoll;
    this.natives = frontEnd.copy.natives();
    this.layers = frontEnd.layers;
    this.router = frontEnd.router;
    this.registry = new EpollRegistry(frontEnd, this);
    this.eventSize = natives.callForInt("sizeofEpollEvent");
    this.numberOffset = natives.callForInt("offsetofEpollData");
  }

  @Override
  public List<Registration> registrations() {
    return registry.visible();
  }

  /** Returns whether the kernel need not be told. Any thread may call. */
  boolean takeWakeUp() {
    wakeUpOwed.set(true);
    return !layers.top().wakeUp(this) || !wakeUpOwed.getAndSet(false);
  }

  /** Returns once the loop is sure to see what the caller has cancelled. Any thread may call. */
  @SuppressWarnings("ThreadPriorityCheck") // The loop needs a core for a few microseconds.
  void awaitLook() {
    int look = looks.get();
    while (look % 2 != 0 && looks.get() == look) {
      Thread.yield();
    }
  }

  int await(long events, int capacity, int millis) throws IOException {
    if (waitsOnTcp()) {
      return natives.calls.epollWait(epoll, events, capacity, millis);
    }
    timer = NO_TIMER;
    return select(events, capacity, millis < 0 ? FOREVER : millis * NANOS_PER_MILLI);
  }

  /** A time of 0 stops the timer and one of -1 leaves it, and either waits without limit. */
  long await(long events, int capacity, int timer, int seconds, int nanos, long threshold)
      throws IOException {
    if (waitsOnTcp()) {
      return natives.calls.epollWait0(epoll, events, capacity, timer, seconds, nanos, threshold);
    }
    this.timer = timer;
    this.seconds = seconds;
    this.nanos = nanos;
    this.threshold = threshold;
    // Unless the wait gets as far as the kernel, Netty must not think that the timer is set.
    timerUse = 0;
    long timeout = seconds * NANOS_PER_SECOND + nanos;
    long count = select(events, capacity, timeout > 0 ? timeout : FOREVER);
    return count << Integer.SIZE | timerUse;
  }

  @Override
  public void poll(long timeoutMillis) throws IOException {
    int count;
    looks.lazySet(looks.get() + 1);
    try {
      count = waitInKernel(timeoutMillis);
    } finally {
      looks.set(looks.get() + 1);
    }
    if (count < 0) {
      throw new Errno(natives, count);
    }
    for (int i = 0; i < count; i++) {
      long event = events + (long) i * eventSize;
      EpollRegistration key = registry.ofEvent(UNSAFE.getInt(null, event + numberOffset));
      if (key.internal) {
        fired.add(key);
        layers.top().wakeUp(this);
      } else {
        ready().add(key, UNSAFE.getInt(null, event));
      }
    }
  }

  /** In TCP mode every wake-up goes through the kernel, so the layers' note of it is needless. */
  private boolean waitsOnTcp() {
    if (wakeUpOwed.get() || ready().size() > 0 || !fired.isEmpty() || !router.selectsOnTcp(this)) {
      return false;
    }
    if (woken) {
      woken = false;
    }
    return true;
  }

  /** Netty takes an early return without an event for a lost wake-up, so there is none. */
  private int select(long events, int capacity, long timeoutNanos) throws IOException {
    this.events = events;
    this.capacity = capacity;
    deadline = timeoutNanos > 0 ? System.nanoTime() + timeoutNanos : 0;
    int count = deliver();
    long left = timeoutNanos;
    while (count == 0) {
      looks.set(looks.get() + 1);
      try {
        router.select(this, left == FOREVER ? -1 : (left + NANOS_PER_MILLI - 1) / NANOS_PER_MILLI);
      } catch (Errno failed) {
        return failed.result;
      } finally {
        looks.lazySet(looks.get() + 1);
      }
      count = deliver();
      if (count == 0 && left != FOREVER) {
        left = left == 0 ? 0 : deadline - System.nanoTime();
        if (left <= 0) {
          break;
        }
      }
    }
    return count;
  }

  /**
   * The layers count in milliseconds, so a wait to the very end takes its time from Netty's call.
   */
  private int waitInKernel(long timeoutMillis) {
    long left = timer == NO_TIMER || timeoutMillis <= 0 ? 0 : deadline - System.nanoTime();
    boolean limited = seconds > 0 || nanos > 0;
    if (timer == NO_TIMER
        || timeoutMillis == 0
        || (timeoutMillis > 0 && (!limited || timeoutMillis * NANOS_PER_MILLI < left))) {
      return natives.calls.epollWait(
          epoll, events, capacity, (int) Math.min(timeoutMillis, Integer.MAX_VALUE));
    }
    left = Math.max(1, left);
    long result =
        natives.calls.epollWait0(
            epoll,
            events,
            capacity,
            timer,
            limited ? (int) (left / NANOS_PER_SECOND) : seconds,
            limited ? (int) (left % NANOS_PER_SECOND) : nanos,
            threshold);
    timerUse |= (int) result;
    return (int) (result >> Integer.SIZE);
  }

  /** Fills Netty's array, and returns the count. */
  private int deliver() {
    int count = 0;
    EpollRegistration eventFd = registry.eventFd;
    if (eventFd != null && wakeUpOwed.get() && wakeUpOwed.getAndSet(false)) {
      fired.add(eventFd);
    }
    while (count < capacity && !fired.isEmpty()) {
      putEvent(count++, fired.remove(), POLL_IN);
    }
    ReadyKeys ready = ready();
    for (; count < capacity && delivered < ready.size(); delivered++) {
      EpollRegistration key = (EpollRegistration) ready.key(delivered);
      int bits = ready.events(delivered) & (key.flags | EpollRegistry.ERROR_AND_HANG_UP);
      if (bits != 0 && key.isValid()) {
        if (key.owner != null && (bits & POLL_PEER_END) != 0) {
          key.owner.peerEnded = true;
        }
        putEvent(count++, key, bits);
      }
    }
    if (delivered == ready.size()) {
      ready.clear();
      delivered = 0;
    }
    return count;
  }

  private void putEvent(int index, EpollRegistration key, int bits) {
    long event = events + (long) index * eventSize;
    UNSAFE.putInt(null, event, bits);
    UNSAFE.putInt(null, event + numberOffset, key.number);
  }
}
