package dev.shunt.core.shm.ring;

import static dev.shunt.core.SocketCalls.POLL_IN;
import static dev.shunt.core.SocketCalls.WOULD_BLOCK;

import dev.shunt.core.Buffers;
import dev.shunt.core.Kernel;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.Word;
import dev.shunt.core.shm.waiting.Spinner;
import java.io.IOException;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one connection: merges TCP and the ring back into one stream. Only the thread that holds
 * the JDK's read lock may read or wait.
 */
public final class Inbound {
  /** How stale a polling reader's view of the kernel may be: only there can a peer die. */
  private static final long KERNEL_CHECK_NANOS = 20_000;

  /** So many empty reads in a row are a reader that polls, which is as good as one that spins. */
  private static final int EMPTY_READS_BEFORE_INVITING = 4;

  private final Kernel kernel;
  private final TcpSocket socket;
  private final Doorkeeper door;
  private final Pacer pacer = new Pacer();

  private @Nullable Spinner spinner;

  /** Ring bytes that the last look found and left. They come next, whatever the gate does. */
  private int leftInRing;

  private boolean filledFromTcp;
  private int emptyReads;
  private long ringReads;
  private long lastKernelCheck;

  /** The kernel has held the TCP stream up to this position. */
  private long foundInKernel;

  Inbound(Kernel kernel, TcpSocket socket, Doorkeeper door) {
    this.kernel = kernel;
    this.socket = socket;
    this.door = door;
  }

  /** Comes before either ring is attached, which publishes it. */
  void attach(Spinner spinner) {
    this.spinner = spinner;
  }

  /** Valid once a ring has been seen. */
  Spinner spinner() {
    return Objects.requireNonNull(spinner);
  }

  public long read(Buffers into, long offset, long length) throws IOException {
    door.reading.set(1);
    try {
      return readEitherPath(into, offset, length);
    } finally {
      door.reading.lazySet(0);
    }
  }

  public void await(long nanos, @Nullable BooleanSupplier stillOpen) throws IOException {
    door.reading.set(1);
    try {
      awaitEitherPath(nanos, stillOpen);
    } finally {
      door.reading.lazySet(0);
    }
  }

  long ringReads() {
    return ringReads;
  }

  private long readEitherPath(Buffers into, long offset, long length) throws IOException {
    while (true) {
      Ring ring = door.ring();
      if (ring != null && hasReasonToLook()) {
        if (length <= leftInRing) {
          return readRing(ring, into, offset, (int) length);
        }
        pacer.beforeLook();
        long count = readAnnounced(ring, into, offset, length);
        if (count != 0) {
          filledFromTcp &= count == length;
          emptyReads = 0;
          return count;
        }
        if (socket.isBlocking()) {
          if (spin(ring, Long.MAX_VALUE, null)
              && (!door.takeKernelEvent() || findsBytesInKernel())) {
            continue;
          }
        } else if (Gate.admits(ring.gate())) {
          if (!kernelHasNews()) {
            return WOULD_BLOCK;
          }
          if (findsBytesInKernel()) {
            continue;
          }
        }
      }
      if (door.shutForKernel()) {
        return readBehindShutGate(into, offset, length);
      }
    }
  }

  private void awaitEitherPath(long nanos, @Nullable BooleanSupplier stillOpen) throws IOException {
    emptyReads = 0;
    long remaining = nanos;
    Ring ring = door.ring();
    if (ring != null) {
      if (door.input(ring) == Doorkeeper.TCP_DUE) {
        // Those bytes will wake this thread, whatever the gate does meanwhile.
        door.noteSleep();
        kernel.await(socket, POLL_IN, nanos, stillOpen);
        return;
      }
      if (spin(ring, nanos == 0 ? Long.MAX_VALUE : nanos, stillOpen)) {
        return;
      }
      remaining = nanos == 0 ? 0 : Math.max(1, nanos - spinner().elapsedNanos());
    }
    if (door.shutForKernel()) {
      try {
        door.noteSleep();
        kernel.await(socket, POLL_IN, remaining, stillOpen);
      } finally {
        door.leaveKernel();
      }
    }
  }

  /** Any thread may call while the socket is open. */
  public int available() throws IOException {
    int inKernel = kernel.available(socket);
    // The monitor keeps the ring from being given back meanwhile.
    synchronized (door) {
      return availableWith(inKernel);
    }
  }

  private int availableWith(int inKernel) throws IOException {
    Ring ring = door.ring();
    if (ring == null) {
      return inKernel;
    }
    if (inKernel > 0) {
      // The writer may not have announced them, and the next read must find them all the same.
      door.noteKernelEvent();
    }
    long head = door.head;
    long inRing = Math.min(ring.capacity, Gate.tailBeyond(ring.gate(), head));
    boolean beyondGap = Word.beyond(ring.mark(), door.tcpBytes()) > inKernel;
    return inRing <= 0 || beyondGap
        ? inKernel
        : (int) Math.min(Integer.MAX_VALUE, inKernel + inRing);
  }

  /**
   * Reads what the writer has announced, on either path and in order. Returns 0 if that is nothing.
   * If TCP ends or fails short of the mark, so does every later read, and the ring is never
   * reached.
   */
  private long readAnnounced(Ring ring, Buffers into, long offset, long length) throws IOException {
    long done = 0;
    while (done < length) {
      long tcpCount = ring.tcpCount();
      long gate = ring.gate();
      int inRing = ring.unread(gate, door.head);
      long tcpFirst = door.tcpBytesDue(ring, tcpCount, gate, inRing);
      if (inRing == 0 && Gate.admits(gate)) {
        tcpFirst = Math.max(tcpFirst, foundInKernel - door.tcpBytes());
      }
      if (tcpFirst <= 0 && inRing > 0) {
        leftInRing = inRing;
        pacer.found(inRing);
        done += readRing(ring, into, offset + done, (int) Math.min(inRing, length - done));
        if (Gate.state(gate) == Gate.OPEN) {
          break;
        }
        continue;
      }
      if (done > 0 && (tcpFirst > 0 || Gate.state(gate) == Gate.RETIRED)) {
        // Go on, as a read of one TCP stream would, but only as far as cannot block or fail.
        tcpFirst = Math.min(tcpFirst > 0 ? tcpFirst : length, kernel.available(socket));
      }
      if (tcpFirst <= 0) {
        break;
      }
      long count = readTcp(into, offset + done, Math.min(tcpFirst, length - done));
      if (count < 0) {
        return done > 0 ? done : count;
      }
      done += count;
      if (inRing == 0 && tcpFirst - count > ring.capacity) {
        // A reader this far behind never waits, and would otherwise never invite.
        door.invite();
      }
    }
    return done;
  }

  /** Behind a shut gate, a look only serves to spin or to learn how far behind this reader is. */
  private boolean hasReasonToLook() {
    return !door.isKnownShut() || socket.isBlocking() || filledFromTcp;
  }

  private int readRing(Ring ring, Buffers into, long offset, int length) {
    long head = door.head;
    ring.get(head, into, offset, length);
    ring.publishHead(head + length);
    door.head = head + length;
    socket.received.showRingBytes(door.earlierBytes + head + length);
    ringReads++;
    leftInRing -= length;
    into.addRingBytes(length);
    return length;
  }

  private long readBehindShutGate(Buffers into, long offset, long length) throws IOException {
    long count;
    try {
      if (socket.isBlocking()) {
        door.noteSleep();
      }
      count = readTcp(into, offset, length);
    } finally {
      door.leaveKernel();
    }
    filledFromTcp = count == length;
    emptyReads = count == WOULD_BLOCK ? emptyReads + 1 : 0;
    if (emptyReads >= EMPTY_READS_BEFORE_INVITING) {
      emptyReads = 0;
      door.invite();
    }
    return count;
  }

  private long readTcp(Buffers into, long offset, long length) throws IOException {
    return socket.received.count(kernel.read(socket, into, offset, length));
  }

  /**
   * Bytes that the kernel holds now are as good as counted by the writer, who may be deep in a long
   * write. Shutting the gate to read them would send its next write over TCP as well.
   */
  private boolean findsBytesInKernel() throws IOException {
    foundInKernel = door.tcpBytes() + kernel.available(socket);
    return foundInKernel > door.tcpBytes();
  }

  private boolean kernelHasNews() throws IOException {
    long now = System.nanoTime();
    if (!door.takeKernelEvent() && now - lastKernelCheck < KERNEL_CHECK_NANOS) {
      return false;
    }
    lastKernelCheck = now;
    return kernel.isReadable(socket);
  }

  /** Returns whether there is now something to read. */
  private boolean spin(Ring ring, long maxNanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    Spinner spinner = spinner();
    if (!spinner.begin(maxNanos, 0) || !door.invite()) {
      return false;
    }
    int input = door.input(ring);
    boolean inTime = true;
    while (input == Doorkeeper.NOTHING_YET && inTime) {
      if (spinner.isCheckDue()) {
        if (kernel.isReadable(socket)) {
          door.noteKernelEvent();
          spinner.end(false);
          return true;
        }
        if (stillOpen != null
            && (!stillOpen.getAsBoolean() || Thread.currentThread().isInterrupted())) {
          break;
        }
      }
      inTime = spinner.pause();
      input = door.input(ring);
    }
    spinner.end(input == Doorkeeper.IN_RING);
    return input == Doorkeeper.IN_RING || input == Doorkeeper.TCP_DUE;
  }
}
