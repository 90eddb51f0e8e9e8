package dev.shunt.core.shm.ring;

import dev.shunt.core.Buffers;
import dev.shunt.core.Host;
import dev.shunt.core.RingCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Memory;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The ordinary write: the gate is open, and the bytes fit in one run. Every JVM compiles it, so it
 * declines all else, which is left to {@link Outbound}.
 */
abstract class RingWriter implements RingCalls.Writer {
  /** A write up to this size is published once, so it arrives whole, as a loopback segment does. */
  static final int MAX_PUBLISHED = 64 << 10;

  static final long NOT_OPEN = 0;

  final TcpSocket socket;
  final long contactNanos;
  private final Memory memory;

  volatile @Nullable Ring ring;

  /**
   * 1 during an ordinary write, from before it loads the ring. A resend needs no more than to
   * retire the gate to keep it out.
   */
  final AtomicInteger copying = new AtomicInteger();

  // Only the writer changes these.
  long tail;
  long roomEnd;
  long openGate = NOT_OPEN;

  /**
   * When the last TCP write began. Only the kernel knows of a dead peer or a cut connection, so the
   * ring is used only for a short while after that.
   */
  long lastContact;

  RingWriter(Host host, TcpSocket socket) {
    this.memory = host.memory();
    this.contactNanos = host.options().contactNanos;
    this.socket = socket;
  }

  @Override
  public final int writeOnRing(long address, int length) {
    copying.lazySet(1);
    try {
      Ring ring = this.ring;
      return ring != null
              && fits(length)
              && ring.putStraight(tail, address, length)
              && publish(ring, openGate, length)
          ? length
          : RingCalls.DECLINED;
    } finally {
      copying.lazySet(0);
    }
  }

  @Override
  public final long gatherOnRing(long vector, int pieces) {
    copying.lazySet(1);
    try {
      Ring ring = this.ring;
      if (ring == null) {
        return RingCalls.DECLINED;
      }
      long total = 0;
      long end = vector + (long) pieces * Buffers.IOVEC_SIZE;
      for (long entry = vector; entry != end; entry += Buffers.IOVEC_SIZE) {
        long length = memory.getLong(entry + Buffers.IOVEC_LENGTH);
        if (length == 0
            || !fits(total + length)
            || !ring.putStraight(tail + total, memory.getLong(entry), length)) {
          return RingCalls.DECLINED;
        }
        total += length;
      }
      return publish(ring, openGate, total) ? total : RingCalls.DECLINED;
    } finally {
      copying.lazySet(0);
    }
  }

  private boolean fits(long length) {
    return length <= MAX_PUBLISHED && tail + length <= roomEnd;
  }

  /**
   * Lets the reader have what has been copied in, unless the gate has changed or contact is due.
   */
  final boolean publish(Ring ring, long expected, long length) {
    long published = Gate.of(Gate.OPEN, tail + length);
    // The clock is read while the copy's stores are still on their way, which hides its cost.
    if (isContactDue() || !ring.compareAndSetGate(expected, published)) {
      return false;
    }
    openGate = published;
    tail += length;
    socket.sent.countOnRing(length);
    return true;
  }

  final boolean isContactDue() {
    return System.nanoTime() - lastContact >= contactNanos;
  }
}
