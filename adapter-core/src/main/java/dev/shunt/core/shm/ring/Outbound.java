package dev.shunt.core.shm.ring;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Kernel;
import dev.shunt.core.Lane;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Word;
import dev.shunt.core.shm.waiting.Spinner;
import dev.shunt.core.support.Detour;
import dev.shunt.core.tcp.WholeWrite;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Writes one connection: into the ring while its gate admits bytes, otherwise over TCP. Only the
 * thread that holds the JDK's write lock may write. The monitor guards the published count of TCP
 * bytes, which a file transfer changes without that lock, and is held throughout a {@link Resend}.
 */
public final class Outbound extends RingWriter {
  /** A longer write looks at the gate again after so many TCP bytes. */
  private static final int MAX_TCP_WRITE = 256 << 10;

  /** A writer that has filled the ring waits for this much, so as to leave the reader in peace. */
  private static final int ROOM_WORTH_WAITING_FOR = 4 << 10;

  /** The most that a write waits for room. */
  private static final long PATIENCE_NANOS = 10_000_000;

  /**
   * A reader that is behind on TCP stays behind, as TCP is what slows it. So a writer gives it time
   * to catch up, at about the speed of a reader that does little else.
   */
  private static final int BACKLOG_BYTES_PER_NANO = 1;

  private static final Detour<Outbound> OPEN =
      new Detour<>() {
        @Override
        protected long run(Outbound outbound, long length) throws IOException {
          Ring ring = outbound.ring;
          return ring != null && outbound.open(ring, (int) length) ? 1 : 0;
        }
      };

  private final Host host;
  private final Kernel kernel;
  private final Duplex duplex;

  private @Nullable Spinner spinner;

  /**
   * 1 during a write that came down the layers, or a resend, from before it loads the ring. Those
   * exclude each other.
   */
  private final AtomicInteger writing = new AtomicInteger();

  private int transfers;
  private boolean retired;

  // Only the writer changes these.
  private long lastMark;
  private long writesAtLastWait;
  private long overflows;

  /** How many TCP bytes the reader may have to get through before it reaches the ring. */
  private long backlogBytes;

  Outbound(Host host, TcpSocket socket, Duplex duplex) {
    super(host, socket);
    this.host = host;
    this.kernel = host.kernel();
    this.duplex = duplex;
  }

  synchronized void attach(Ring ring, Spinner spinner) {
    this.spinner = spinner;
    if (retired) {
      ring.retire();
    }
    ring.publishTcpCount(socket.sent.bytes());
    lastContact = System.nanoTime() - contactNanos;
    this.ring = ring;
    // If the writer misses this, it only stays on TCP for longer.
    socket.sent.useLayers();
  }

  synchronized void detach() {
    ring = null;
  }

  /** Retires the ring, and takes it away once it is empty. Returns whether it is gone. */
  synchronized boolean takeRingAway() {
    Ring ring = this.ring;
    if (ring != null) {
      ring.retire();
      if (ring.isRecalled()) {
        resend();
      }
      if (ring.holdsBytes()) {
        return false;
      }
      this.ring = null;
    }
    return true;
  }

  /** Whether no write can still be using either ring, once both are taken away. */
  boolean isQuiet() {
    return writing.get() == 0 && copying.get() == 0;
  }

  /** Comes once both directions are quiet. Another ring may follow. */
  synchronized void forgetRing() {
    tail = 0;
    roomEnd = 0;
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

  /** Moves the ring's unread bytes to TCP, if that keeps their order. Any thread may call. */
  public synchronized void resend() {
    Ring ring = this.ring;
    if (ring != null && writing.compareAndSet(0, 1)) {
      try {
        resendAsWriter(ring);
      } finally {
        writing.set(0);
      }
    }
  }

  /**
   * The peer's stream has ended. Returns whether it has died with bytes unread, for which its
   * kernel would have sent a reset if it had known of them.
   */
  synchronized boolean hasLostReader() {
    Ring ring = this.ring;
    if (ring == null || ring.hasReaderEnded()) {
      return false;
    }
    ring.retire();
    return ring.holdsBytes();
  }

  synchronized boolean isRefuted() {
    Ring ring = this.ring;
    return ring != null && ring.sample.isRefuted();
  }

  synchronized boolean isDisputed() {
    Ring ring = this.ring;
    return ring != null && ring.sample.isDisputed();
  }

  /**
   * Puts so many writes in TCP mode, unless the gate is open. Opening it ends that mode. Only the
   * writer may call.
   */
  public synchronized void useTcp(long writes) {
    if (openGate == NOT_OPEN) {
      socket.sent.useTcp(writes);
    }
  }

  /** How often a full ring has sent a write over TCP. Another thread may see fewer. */
  public long overflows() {
    return overflows;
  }

  public long write(Buffers from, long offset, long length) throws IOException {
    if (!writing.compareAndSet(0, 1)) {
      beginAfterResend();
    }
    try {
      socket.throwDeferredError();
      return writeEitherPath(from, offset, length);
    } catch (IOException error) {
      throw duplex.explain(error);
    } finally {
      writing.lazySet(0);
    }
  }

  private synchronized void beginAfterResend() {
    writing.set(1);
  }

  private long writeEitherPath(Buffers from, long offset, long length) throws IOException {
    Ring ring = this.ring;
    if (ring == null) {
      return countTcp(kernel.write(socket, from, offset, length));
    }
    boolean blocking = socket.isBlocking();
    long done = 0;
    try {
      while (done < length) {
        int piece = (int) Math.min(length - done, Math.min(MAX_PUBLISHED, ring.capacity));
        // Only the kernel may make a write short, so it then gets all the rest in one call.
        boolean overdue = done > 0 && patienceNanos(from) <= 0;
        if (!overdue && writeRing(ring, from, offset + done, piece)) {
          done += piece;
          continue;
        }
        long asked = overdue ? length - done : Math.min(length - done, MAX_TCP_WRITE);
        long count = writeTcp(ring, from, offset + done, asked, blocking);
        if (count < 0) {
          return done > 0 ? done : count;
        }
        done += count;
        if (count < asked) {
          break;
        }
      }
    } catch (IOException error) {
      if (done == 0) {
        throw error;
      }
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

  /** The ring is used again only after a new invitation, which a dead reader cannot give. */
  private long writeTcp(Ring ring, Buffers from, long offset, long length, boolean blocking)
      throws IOException {
    boolean readerAwake = seal(ring);
    openGate = NOT_OPEN;
    if (socket.sent.mode() == Lane.Mode.RING) {
      socket.sent.useLayers();
    }
    if (ring.isRecalled()) {
      resendAsWriter(ring);
    }
    long place = socket.sent.bytes();
    int posted = postSample(ring, from, offset, length);
    long start = System.nanoTime();
    long count = 0;
    try {
      count =
          countTcp(
              blocking
                  ? WholeWrite.send(kernel, socket, from, offset, length)
                  : kernel.write(socket, from, offset, length));
    } finally {
      if (posted > Math.max(0, count)) {
        ring.sample.shorten(place, posted, (int) Math.max(0, count));
      }
    }
    if (count > 0) {
      lastContact = start;
      if (!readerAwake) {
        duplex.wroteOverTcp(count, System.nanoTime() - start);
      }
    }
    return count;
  }

  /** While a file is being sent, the write's place in the stream is not known. */
  private synchronized int postSample(Ring ring, Buffers from, long offset, long length)
      throws IOException {
    return transfers > 0 ? 0 : ring.sample.post(from, offset, length, socket.sent.bytes());
  }

  private synchronized void resendAsWriter(Ring ring) {
    if (retired
        || transfers > 0
        || socket.sent.mode() == Lane.Mode.TCP
        || socket.sent.bytes() != lastMark
        || socket.deferredError() != null) {
      return;
    }
    // The monitor keeps the application from seeing, or changing, the options that a resend sets.
    synchronized (duplex.nagle) {
      try {
        socket.sent.countResent(new Resend(host, socket).move(ring));
      } catch (IOException error) {
        socket.deferError(error);
        duplex.abort();
      }
    }
  }

  private long countTcp(long count) {
    socket.sent.count(count);
    publishTcpCount();
    return count;
  }

  private synchronized void publishTcpCount() {
    Ring ring = this.ring;
    if (ring != null) {
      ring.publishTcpCount(socket.sent.bytes());
    }
  }

  /** Returns false if the bytes must go over TCP. */
  private boolean writeRing(Ring ring, Buffers from, long offset, int length) throws IOException {
    // Trust that an open gate is still open: loading it first would fetch its line twice.
    long expected = openGate;
    if (expected == NOT_OPEN && Gate.state(checkedGate(ring)) != Gate.INVITED) {
      return false;
    }
    if (tail + length > roomEnd && !awaitRoom(ring, length, from)) {
      overflows++;
      return false;
    }
    ring.put(tail, from, offset, length);
    if ((expected == NOT_OPEN || !publish(ring, expected, length))
        && OPEN.take(this, length) == 0) {
      return false;
    }
    from.addRingBytes(length);
    return true;
  }

  private synchronized boolean open(Ring ring, int length) throws IOException {
    long gate = checkedGate(ring);
    if (Gate.state(gate) != Gate.INVITED
        || transfers > 0
        || isContactDue()
        || !duplex.inbound.isTrusted()) {
      return false;
    }
    socket.sent.useRing(this);
    duplex.openingRing();
    long tcpBytes = socket.sent.bytes();
    backlogBytes = tcpBytes - lastMark;
    lastMark = tcpBytes;
    ring.setMark(tcpBytes);
    return publish(ring, gate, length);
  }

  private boolean awaitRoom(Ring ring, int length, Buffers call) throws IOException {
    if (room(ring) >= length) {
      return true;
    }
    Spinner spinner = Objects.requireNonNull(this.spinner);
    spinner.credit(socket.sent.ringCalls() - writesAtLastWait);
    writesAtLastWait = socket.sent.ringCalls();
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
    return PATIENCE_NANOS - (socket.isBlocking() ? 0 : call.elapsedNanos());
  }

  private int room(Ring ring) throws IOException {
    int room = ring.capacity - ring.occupied(tail);
    roomEnd = tail + room;
    return room;
  }

  /** Returns whether the gate admitted bytes. */
  private boolean seal(Ring ring) {
    while (true) {
      long gate = ring.gate();
      if (!Word.isIntact(gate) || !Gate.admits(gate)) {
        noteIfRetired(gate);
        return false;
      }
      if (ring.compareAndSetGate(gate, Gate.withState(gate, Gate.SEALED))) {
        return true;
      }
    }
  }

  private long checkedGate(Ring ring) throws IOException {
    long gate = ring.gate();
    // A resend cuts a retired gate's tail.
    if (Gate.tailBeyond(gate, tail) != 0 && Gate.state(gate) != Gate.RETIRED) {
      throw Word.damaged();
    }
    return gate;
  }

  private void noteIfRetired(long gate) {
    if (Gate.state(gate) == Gate.RETIRED) {
      duplex.door.sawRetired = true;
    }
  }
}
