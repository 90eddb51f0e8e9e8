package dev.shunt.core.shm.ring;

import static dev.shunt.core.SocketCalls.END_OF_STREAM;
import static dev.shunt.core.SocketCalls.POLL_IN;
import static dev.shunt.core.SocketCalls.WOULD_BLOCK;

import dev.shunt.core.Buffers;
import dev.shunt.core.Kernel;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Word;
import dev.shunt.core.shm.waiting.WaitPolicy;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one connection: merges TCP and the ring back into one stream. Only the thread that holds
 * the JDK's read lock may read or wait.
 */
public final class Inbound extends RingReader {
  /** So many empty reads in a row are a reader that polls, which is as good as one that spins. */
  private static final int EMPTY_READS_BEFORE_INVITING = 4;

  /** After so many writes with no read between, a conversation counts as one-way. */
  private static final int ONE_WAY_WRITES = 16;

  private final Kernel kernel;
  private final Duplex duplex;
  private final WaitPolicy policy;

  private boolean filledFromTcp;
  private int emptyReads;

  /** The kernel has held the TCP stream up to this position. */
  private long foundInKernel;

  /** The count of TCP writes at the last read that still left the ring unproven. */
  private volatile long writesAtUnprovenRead;

  /** Whether the kernel has been read since the ring last was. */
  private boolean readTcpLast;

  Inbound(Kernel kernel, TcpSocket socket, Duplex duplex, WaitPolicy policy) {
    super(socket, duplex.door);
    this.policy = policy;
    this.kernel = kernel;
    this.duplex = duplex;
  }

  /** Comes before either ring is attached, which publishes it. */
  void attach() {
    wait = new InputWait(kernel, socket, door, policy);
    // An earlier ring's last bytes may have been withdrawn.
    leftInRing = 0;
    writesAtUnprovenRead = socket.sent.calls();
  }

  /**
   * Whether this direction gives the other no cause to wait. Two connections may well carry the
   * same requests, so where there are answers, those must be proven too. Any thread may call.
   */
  boolean isTrusted() {
    Ring ring = door.ring();
    return ring != null
        && (ring.sample.isProven() || socket.sent.calls() - writesAtUnprovenRead >= ONE_WAY_WRITES);
  }

  public long read(Buffers into, long offset, long length) throws IOException {
    door.reading.lazySet(1);
    try {
      duplex.throwFailure();
      long count = readEitherPath(into, offset, length);
      if (count == END_OF_STREAM) {
        duplex.checkEnd();
      }
      return count;
    } catch (IOException error) {
      throw duplex.explain(error);
    } finally {
      endCall();
    }
  }

  public void await(long nanos, @Nullable BooleanSupplier stillOpen) throws IOException {
    door.reading.lazySet(1);
    try {
      awaitEitherPath(nanos, stillOpen);
    } finally {
      endCall();
    }
  }

  private void endCall() {
    InputWait known = wait;
    if (known != null) {
      known.spinIsSpent = false;
      known.stillOpen = null;
    }
    door.reading.lazySet(0);
  }

  private long readEitherPath(Buffers into, long offset, long length) throws IOException {
    while (true) {
      Ring ring = door.ring();
      if (ring != null && !ring.sample.isProven()) {
        // Every read must be compared from now on.
        socket.received.useLayers();
        ring.sample.ask();
      } else if (ring != null && policy.isResting()) {
        door.useTcp(WaitPolicy.MAX_UNWATCHED_WAITS);
      }
      if (ring != null && hasReasonToLook()) {
        if (length <= leftInRing && readRing(ring, into, offset, (int) length)) {
          return length;
        }
        pacer.beforeLook();
        long count = readAnnounced(ring, into, offset, length);
        if (count != 0) {
          filledFromTcp &= count == length;
          emptyReads = 0;
          return count;
        }
        if (socket.isBlocking()) {
          if (waiting().onAnyGate(ring, Long.MAX_VALUE)
              && (!door.takeKernelEvent() || findsBytesInKernel(ring))) {
            continue;
          }
        } else if (Gate.admits(ring.gate())) {
          if (!waiting().kernelHasNews()) {
            return WOULD_BLOCK;
          }
          if (findsBytesInKernel(ring)) {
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
      waiting().stillOpen = stillOpen;
      if (waiting().onAnyGate(ring, nanos == 0 ? Long.MAX_VALUE : nanos)) {
        return;
      }
      remaining = nanos == 0 ? 0 : Math.max(1, nanos - waiting().spinner.elapsedNanos());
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
    try {
      while (done < length) {
        long tcpCount = ring.tcpCount();
        long gate = ring.gate();
        int inRing = ring.unread(gate, door.head);
        long tcpFirst = door.tcpBytesDue(ring, tcpCount, gate, inRing);
        if (inRing == 0 && Gate.admits(gate)) {
          tcpFirst = Math.max(tcpFirst, foundInKernel - door.tcpBytes());
        }
        if (tcpFirst <= 0 && inRing > 0) {
          if (tcpFirst < 0) {
            throw duplex.dispute(ring);
          }
          if (readTcpLast && done == 0) {
            readTcpLast = false;
            findsBytesInKernel(ring);
          }
          leftInRing = inRing;
          pacer.found = inRing;
          int count = (int) Math.min(inRing, length - done);
          if (readRing(ring, into, offset + done, count)) {
            done += count;
            if (Gate.state(gate) == Gate.OPEN) {
              // The read that follows a turn from TCP has a check to make.
              door.passedMark = readTcpLast ? 0 : Word.of(door.tcpBytes());
              socket.received.useRing(this);
              break;
            }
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
        if (count == END_OF_STREAM
            && inRing > 0
            && !door.isRetired()
            && kernel.isConnected(socket)) {
          throw duplex.dispute(ring);
        }
        if (count < 0) {
          return done > 0 ? done : count;
        }
        compareWithSample(into, offset + done, count);
        done += count;
        if (inRing == 0 && (Gate.state(gate) == Gate.SEALED || tcpFirst - count > ring.capacity)) {
          // A reader that is behind never waits, and would otherwise never invite.
          door.invite();
        }
      }
    } catch (IOException error) {
      // What has been taken cannot be put back, and the cause will stop the next read too.
      if (done == 0) {
        throw error;
      }
    }
    return done;
  }

  /** Behind a shut gate, a look only serves to spin or to learn how far behind this reader is. */
  private boolean hasReasonToLook() {
    return !door.isKnownShut() || socket.isBlocking() || filledFromTcp;
  }

  /** Returns false if the writer has taken the bytes back, to send them over TCP. */
  private boolean readRing(Ring ring, Buffers into, long offset, int length) throws IOException {
    long head = door.head;
    ring.get(head, into, offset, length);
    if (!ring.release(head, length)) {
      leftInRing = 0;
      return false;
    }
    countOnRing(length);
    into.addRingBytes(length);
    return true;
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
    compareWithSample(into, offset, count);
    filledFromTcp = count == length;
    emptyReads = count == WOULD_BLOCK ? emptyReads + 1 : 0;
    if (emptyReads >= EMPTY_READS_BEFORE_INVITING) {
      emptyReads = 0;
      door.invite();
    }
    return count;
  }

  /** The ring is loaded anew, as it may have been given back during a sleep. */
  private void compareWithSample(Buffers read, long offset, long count) {
    Ring ring = door.ring();
    if (count > 0 && ring != null && !ring.sample.isProven()) {
      writesAtUnprovenRead = socket.sent.calls();
      if (!ring.sample.compare(read, offset, count, door.tcpBytes() - count)) {
        duplex.refute(ring);
      }
    }
  }

  private long readTcp(Buffers into, long offset, long length) throws IOException {
    readTcpLast = true;
    door.passedMark = 0;
    return socket.received.count(kernel.read(socket, into, offset, length));
  }

  /**
   * Bytes that the kernel holds now are as good as counted by the writer, who may be deep in a long
   * write. Shutting the gate to read them would send its next write over TCP as well.
   */
  private boolean findsBytesInKernel(Ring ring) throws IOException {
    foundInKernel = door.tcpBytes() + kernel.available(socket);
    // While the gate is open, the writer's agent sends nothing beyond the mark.
    if (Gate.state(ring.gate()) == Gate.OPEN && Word.beyond(ring.mark(), foundInKernel) < 0) {
      throw duplex.dispute(ring);
    }
    return foundInKernel > door.tcpBytes();
  }
}
