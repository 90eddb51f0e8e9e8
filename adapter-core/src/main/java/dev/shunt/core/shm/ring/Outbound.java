package dev.shunt.core.shm.ring;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Kernel;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.Word;
import dev.shunt.core.shm.waiting.Spinner;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Writes one connection: into the ring while its gate admits bytes, otherwise over TCP. Only the
 * thread that holds the JDK's write lock may write. The monitor guards the published count of TCP
 * bytes, which a file transfer changes without that lock.
 */
public final class Outbound {
  /** A write up to this size is published once, so it arrives whole, as a loopback segment does. */
  static final int MAX_PUBLISHED = 64 << 10;

  /** A longer write looks at the gate again after so many TCP bytes. */
  private static final int MAX_TCP_WRITE = 256 << 10;

  /** A writer that has filled the ring waits for this much, so as to leave the reader in peace. */
  private static final int ROOM_WORTH_WAITING_FOR = 4 << 10;

  /** A reader that leaves bytes in the ring so long may be dead, which only TCP can tell. */
  private static final long UNREAD_NANOS = 10_000_000;

  /** The clock would take a sixth of a small write, so writes this close together share a read. */
  private static final long BURST_NANOS = 1_000;

  private static final int WRITES_PER_CLOCK_READ = 4;

  /**
   * A reader that is behind on TCP stays behind, as TCP is what slows it. So a writer gives it time
   * to catch up, at about the speed of a reader that does little else.
   */
  private static final int BACKLOG_BYTES_PER_NANO = 1;

  private static final long NOT_OPEN = 0;

  private final Kernel kernel;
  private final TcpSocket socket;
  private final Duplex duplex;

  private @Nullable Spinner spinner;
  private volatile @Nullable Ring ring;

  /** 1 during a write. It is set before the ring is loaded, and read after that is taken away. */
  private final AtomicInteger writing = new AtomicInteger();

  /** The bytes of rings that the connection has given back. */
  private long earlierBytes;

  private int transfers;
  private boolean retired;

  // Only the writer changes these.
  private long tail;
  private long roomEnd;
  private long lastMark;
  private long writes;
  private long writesAtLastWait;
  private long openGate = NOT_OPEN;

  /** How many TCP bytes the reader may have to get through before it reaches the ring. */
  private long backlogBytes;

  private int untimedWrites;
  private long lastClockRead;
  private long checkpointTime;
  private long checkpointTail;

  Outbound(Kernel kernel, TcpSocket socket, Duplex duplex) {
    this.kernel = kernel;
    this.socket = socket;
    this.duplex = duplex;
  }

  synchronized void attach(Ring ring, Spinner spinner) {
    this.spinner = spinner;
    if (retired) {
      ring.retire();
    }
    ring.publishTcpCount(socket.sent.bytes());
    this.ring = ring;
    // If the writer misses this, its pass only ends later.
    socket.sent.grantPass(0);
  }

  synchronized void detach() {
    ring = null;
  }

  /** Retires the ring and takes it away. Returns whether no write can still be using it. */
  synchronized boolean letGo() {
    Ring ring = this.ring;
    if (ring != null) {
      ring.retire();
      this.ring = null;
    }
    return writing.get() == 0;
  }

  /** Comes after {@link #letGo} has succeeded in both directions. */
  synchronized void forgetRing() {
    earlierBytes += tail;
    tail = 0;
    roomEnd = 0;
    checkpointTail = 0;
    openGate = NOT_OPEN;
  }

  /** Sends everything from now on over TCP. Any thread may call. */
  public synchronized void retire() {
    retired = true;
    Ring ring = this.ring;
    if (ring != null) {
      ring.retire();
    }
  }

  /**
   * Lets so many writes skip the layer. They go over TCP, so the gate must not be open, and opening
   * it ends the pass. Only the writer may call.
   */
  public void grantPass(long writes) {
    if (openGate == NOT_OPEN) {
      socket.sent.grantPass(writes);
    }
  }

  public long ringBytes() {
    return earlierBytes + tail;
  }

  long ringWrites() {
    return writes;
  }

  public long write(Buffers from, long offset, long length) throws IOException {
    writing.set(1);
    try {
      return writeEitherPath(from, offset, length);
    } finally {
      writing.lazySet(0);
    }
  }

  private long writeEitherPath(Buffers from, long offset, long length) throws IOException {
    Ring ring = this.ring;
    if (ring == null) {
      return writeTcp(from, offset, length);
    }
    long done = 0;
    try {
      while (done < length) {
        int piece = (int) Math.min(length - done, Math.min(MAX_PUBLISHED, ring.capacity));
        long asked = Math.min(length - done, MAX_TCP_WRITE);
        if (done > 0 && patienceNanos(from) <= 0) {
          // Only the kernel may make a write short, so it gets all the rest in one call.
          leaveRing(ring);
          asked = length - done;
        } else if (writeRing(ring, from, offset + done, piece)) {
          done += piece;
          sealIfUnread(ring);
          continue;
        }
        long start = System.nanoTime();
        long count = writeTcp(from, offset + done, asked);
        if (count < 0) {
          return done > 0 ? done : count;
        }
        done += count;
        duplex.wroteOverTcp(count, System.nanoTime() - start);
        if (count < asked) {
          break;
        }
      }
    } catch (IOException error) {
      if (done == 0) {
        throw error;
      }
      socket.sent.grantPass(0);
      socket.deferError(error);
    }
    return done;
  }

  /** The kernel sends a file with no copy at all, so it goes over TCP, counted. */
  public long transfer(FileSource file, long position, long length) throws IOException {
    synchronized (this) {
      transfers++;
      Ring ring = this.ring;
      if (ring != null) {
        seal(ring);
      }
    }
    long count = 0;
    try {
      count = kernel.transfer(socket, file, position, length);
      return count;
    } finally {
      synchronized (this) {
        transfers--;
        socket.sent.countFile(count);
        publishTcpCount();
      }
    }
  }

  private long writeTcp(Buffers from, long offset, long length) throws IOException {
    long count = socket.sent.count(kernel.write(socket, from, offset, length));
    publishTcpCount();
    return count;
  }

  private synchronized void publishTcpCount() {
    Ring ring = this.ring;
    if (ring != null) {
      ring.publishTcpCount(socket.sent.bytes());
    }
  }

  /** Returns false if the bytes must go over TCP; the gate is then not open. */
  private boolean writeRing(Ring ring, Buffers from, long offset, int length) throws IOException {
    // Trust that an open gate is still open: loading it first would fetch its line twice.
    long expected = openGate;
    if (expected == NOT_OPEN && Gate.state(checkedGate(ring)) != Gate.INVITED) {
      return false;
    }
    if (tail + length > roomEnd && !awaitRoom(ring, length, from)) {
      leaveRing(ring);
      return false;
    }
    ring.put(tail, from, offset, length);
    long published = Gate.of(Gate.OPEN, tail + length);
    if ((expected == NOT_OPEN || !ring.compareAndSetGate(expected, published))
        && !open(ring, published)) {
      openGate = NOT_OPEN;
      return false;
    }
    openGate = published;
    tail += length;
    writes++;
    socket.sent.showRingBytes(earlierBytes + tail);
    from.addRingBytes(length);
    return true;
  }

  private synchronized boolean open(Ring ring, long published) throws IOException {
    long gate = checkedGate(ring);
    if (Gate.state(gate) != Gate.INVITED || transfers > 0) {
      return false;
    }
    socket.sent.grantPass(0);
    duplex.openingRing();
    long tcpBytes = socket.sent.bytes();
    backlogBytes = tcpBytes - lastMark;
    lastMark = tcpBytes;
    ring.setMark(tcpBytes);
    return ring.compareAndSetGate(gate, published);
  }

  private boolean awaitRoom(Ring ring, int length, Buffers call) throws IOException {
    if (room(ring) >= length) {
      return true;
    }
    Spinner spinner = Objects.requireNonNull(this.spinner);
    spinner.credit(writes - writesAtLastWait);
    writesAtLastWait = writes;
    long patience = patienceNanos(call);
    if (patience <= 0 || !spinner.begin(patience, backlogBytes / BACKLOG_BYTES_PER_NANO)) {
      return false;
    }
    int wanted = Math.max(length, Math.min(ROOM_WORTH_WAITING_FOR, ring.capacity / 2));
    boolean inTime = true;
    // The monitor pins a virtual thread on JDK 21. There a gather's vector belongs to the carrier,
    // and another thread would overwrite it if this one's yield gave the carrier up.
    synchronized (spinner) {
      while (inTime && room(ring) < wanted && Gate.admits(ring.gate())) {
        inTime = spinner.pause();
      }
    }
    spinner.end(room(ring) >= wanted);
    backlogBytes = 0;
    return room(ring) >= length;
  }

  /**
   * The most that a write may still wait, however long spin is: the kernel would take its bytes
   * without the reader's help. A non-blocking one has that much for the whole call.
   */
  private long patienceNanos(Buffers call) {
    return UNREAD_NANOS - (socket.isBlocking() ? 0 : call.elapsedNanos());
  }

  private int room(Ring ring) throws IOException {
    int room = ring.capacity - ring.occupied(tail);
    roomEnd = tail + room;
    return room;
  }

  /** Comes after publishing, so that the reader does not wait for the clock. */
  private void sealIfUnread(Ring ring) throws IOException {
    if (--untimedWrites > 0) {
      return;
    }
    long now = System.nanoTime();
    untimedWrites = now - lastClockRead < BURST_NANOS ? WRITES_PER_CLOCK_READ : 1;
    lastClockRead = now;
    if (now - checkpointTime < UNREAD_NANOS) {
      return;
    }
    if (tail - ring.occupied(tail) < checkpointTail) {
      seal(ring);
    }
    checkpointTime = now;
    checkpointTail = tail;
  }

  private void leaveRing(Ring ring) {
    openGate = NOT_OPEN;
    seal(ring);
  }

  private static void seal(Ring ring) {
    long gate;
    do {
      gate = ring.gate();
    } while (Gate.state(gate) == Gate.OPEN
        && Word.isIntact(gate)
        && !ring.compareAndSetGate(gate, Gate.withState(gate, Gate.SEALED)));
  }

  private long checkedGate(Ring ring) throws IOException {
    long gate = ring.gate();
    if (Gate.tailBeyond(gate, tail) != 0) {
      throw Word.damaged();
    }
    if (Gate.state(gate) == Gate.RETIRED) {
      duplex.door.sawRetired = true;
    }
    return gate;
  }
}
