package dev.shunt.core.shm.ring;

import static dev.shunt.core.SocketCalls.WOULD_BLOCK;

import dev.shunt.core.RingCalls;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The ordinary read and wait: the gate is open, and no TCP byte comes before the ring's. Every JVM
 * compiles them, so they decline all else, which is left to {@link Inbound}.
 */
abstract class RingReader implements RingCalls.Reader {
  final TcpSocket socket;
  final Doorkeeper door;
  final Pacer pacer = new Pacer();

  /** Made with each ring, so that a short connection never builds it. */
  @Nullable InputWait wait;

  /** Ring bytes that the last look found and left. They come next, whatever the gate does. */
  int leftInRing;

  RingReader(TcpSocket socket, Doorkeeper door) {
    this.socket = socket;
    this.door = door;
  }

  /** Valid once a ring has been seen. */
  final InputWait waiting() {
    return Objects.requireNonNull(wait);
  }

  @Override
  public final int readOnRing(long address, int length) throws IOException {
    door.reading.lazySet(1);
    try {
      Ring ring = door.ring();
      if (ring == null) {
        return RingCalls.DECLINED;
      }
      long head = door.head;
      if (leftInRing < length) {
        pacer.beforeLook();
        long gate = ring.gate();
        if (gate == door.emptyGate) {
          if (!socket.isBlocking()) {
            return waiting().kernelHasNews() ? RingCalls.DECLINED : WOULD_BLOCK;
          }
          gate = waiting().onOpenGate(ring, Long.MAX_VALUE);
        }
        int inRing = Gate.distance(gate, door.emptyGate);
        if (inRing <= 0
            || inRing > ring.capacity
            || gate != Gate.of(Gate.OPEN, head + inRing)
            || ring.mark() != door.passedMark) {
          return RingCalls.DECLINED;
        }
        leftInRing = inRing;
        pacer.found = inRing;
      }
      int count = Math.min(leftInRing, length);
      if (!ring.takeStraight(head, address, count)) {
        return RingCalls.DECLINED;
      }
      countOnRing(count);
      return count;
    } finally {
      door.reading.lazySet(0);
    }
  }

  @Override
  public final boolean awaitOnRing(long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    door.reading.lazySet(1);
    waiting().stillOpen = stillOpen;
    try {
      Ring ring = door.ring();
      if (ring == null) {
        return false;
      }
      long gate = ring.gate();
      if (gate == door.emptyGate) {
        gate = waiting().onOpenGate(ring, nanos == 0 ? Long.MAX_VALUE : nanos);
      }
      return gate != door.emptyGate
          && Gate.state(gate) == Gate.OPEN
          && ring.mark() == door.passedMark;
    } finally {
      waiting().stillOpen = null;
      door.reading.lazySet(0);
    }
  }

  final void countOnRing(int count) {
    door.moveHead(door.head + count);
    leftInRing -= count;
    socket.received.countOnRing(count);
  }
}
