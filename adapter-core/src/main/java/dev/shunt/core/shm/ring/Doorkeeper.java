package dev.shunt.core.shm.ring;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.Lane;
import dev.shunt.core.Registration;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Word;
import dev.shunt.core.support.Detour;
import dev.shunt.core.tcp.Nagle;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The reading side of a gate, shared by every thread that waits for one socket's input. It keeps
 * the gate's one promise: no bytes enter the ring while a waiter is in the kernel. Its monitor
 * makes inviting exclude shutting, and counts those waiters from before pairing.
 */
public final class Doorkeeper {
  /** No byte has come, and the gate admits some, or did until the writer turned to TCP. */
  static final int NOTHING_YET = 0;

  /** The next byte is in the ring, or the memory is damaged and a read will say so. */
  static final int IN_RING = 1;

  /** The next byte has been sent over TCP. */
  static final int TCP_DUE = 2;

  /** Whatever comes will come over TCP. */
  static final int KERNEL_ONLY = 3;

  private static final Watch[] NO_WATCHES = {};

  private static final Detour<Doorkeeper> FIND_INPUT =
      new Detour<>() {
        @Override
        protected long run(Doorkeeper door, long unused) {
          Ring ring = door.ring;
          return ring == null ? KERNEL_ONLY : door.inputAtAnyGate(ring);
        }
      };

  /**
   * Bytes read from the ring. Only the reader writes it; another thread may see an older value,
   * which can make the ring look fuller but never empty.
   */
  long head;

  /**
   * The gate while it is open and the ring is empty. It follows the head, and is shared likewise.
   */
  long emptyGate = Gate.of(Gate.OPEN, 0);

  /**
   * A mark up to which TCP has been read, as the word that the ring holds; else 0. Shared likewise.
   */
  long passedMark;

  /**
   * 1 while the reader is in a call. It is set before the ring is loaded, and read well after that
   * is taken away.
   */
  final AtomicInteger reading = new AtomicInteger();

  /** Somebody has found a gate retired, which may mean that the peer has given its rings back. */
  volatile boolean sawRetired;

  private final Host host;
  private final TcpSocket socket;
  private final Nagle nagle;

  private volatile @Nullable Ring ring;
  private volatile boolean kernelEvent;
  private volatile Watch[] watches = NO_WATCHES;
  private int threadsInKernel;
  private boolean retired;
  private boolean outputEnded;

  /** Only an invitation opens a gate, so until the next one there is no need to look. */
  private volatile boolean knownShut;

  Doorkeeper(Host host, TcpSocket socket, Nagle nagle) {
    this.host = host;
    this.socket = socket;
    this.nagle = nagle;
  }

  public @Nullable Ring ring() {
    return ring;
  }

  synchronized void attach(Ring ring) {
    if (retired) {
      ring.retire();
    }
    if (outputEnded) {
      ring.noteReaderEnded();
    }
    this.ring = ring;
    for (Watch watch : watches) {
      // Its selector has paid it no heed so far, and may be asleep on it.
      watch.sleptOn = true;
      watch.selector.list(watch);
    }
  }

  synchronized void detach() {
    ring = null;
  }

  /** Retires the ring, and takes it away once it is empty. Returns whether it is gone. */
  synchronized boolean takeRingAway() {
    Ring ring = this.ring;
    if (ring != null) {
      ring.retire();
      if (ring.gate() != Gate.of(Gate.RETIRED, head)) {
        return false;
      }
      this.ring = null;
    }
    return true;
  }

  /** Whether no thread can still be looking at the ring that was taken away. */
  synchronized boolean isQuiet() {
    // A reader in the kernel loads the ring anew when it comes back.
    boolean quiet = reading.get() == 0 || threadsInKernel > 0;
    for (Watch watch : watches) {
      quiet &= !watch.selector.mayBeLookingAt(watch);
    }
    return quiet;
  }

  /** Comes once both directions are quiet. Another ring may follow. */
  synchronized void forgetRing() {
    moveHead(0);
    passedMark = 0;
  }

  void moveHead(long position) {
    head = position;
    emptyGate = Gate.of(Gate.OPEN, position);
  }

  /** Lets no more bytes into the ring. Returns whether some are left unread. */
  public synchronized boolean retire() {
    retired = true;
    Ring ring = this.ring;
    if (ring == null) {
      return false;
    }
    ring.retire();
    return ring.gate() != Gate.of(Gate.RETIRED, head);
  }

  synchronized boolean isRetired() {
    return retired;
  }

  /** Comes before this end sends its FIN. */
  public synchronized void noteOutputEnded() {
    outputEnded = true;
    Ring ring = this.ring;
    if (ring != null) {
      ring.noteReaderEnded();
    }
  }

  /** Retires the ring, and asks the writer to send what it holds again over TCP. */
  public synchronized void recall() {
    Ring ring = this.ring;
    if (ring != null) {
      ring.recall();
    }
  }

  public synchronized boolean holdsBytes() {
    Ring ring = this.ring;
    return ring != null && ring.holdsBytes();
  }

  /** How many bytes wait in the ring with none behind them, on either path; else 0. */
  public synchronized int lastBytesInRing() {
    Ring ring = this.ring;
    try {
      if (ring == null || retired || !ring.holdsBytes()) {
        return 0;
      }
      long inKernel = tcpBytes() + host.kernel().available(socket);
      int unread = ring.unread(ring.gate(), head);
      return Word.beyond(ring.mark(), inKernel) >= 0 ? unread : 0;
    } catch (IOException unusable) {
      return 0;
    }
  }

  boolean isKnownShut() {
    return knownShut;
  }

  public long ringBytes() {
    return socket.received.ringBytes();
  }

  long tcpBytes() {
    return socket.received.callBytes();
  }

  /**
   * Puts so many reads in TCP mode, unless the ring holds bytes. They have no bound, so the gate
   * stays shut until the last has ended. Only the reader may call.
   */
  public synchronized boolean useTcp(long reads) {
    Ring ring = this.ring;
    boolean may = reads > 0 && (ring == null || ring.sample.isProven()) && shut();
    if (may) {
      passedMark = 0;
      socket.received.useTcp(reads);
    }
    return may;
  }

  /** How many TCP bytes must be read before anything else; 0 or less for none. */
  long tcpBytesDue(Ring ring, long tcpCount, long gate, long inRing) throws IOException {
    if (inRing > 0) {
      return Word.beyond(ring.mark(), tcpBytes());
    }
    return Gate.state(gate) == Gate.RETIRED ? 0 : Word.beyond(tcpCount, tcpBytes());
  }

  /** Where the next byte is. */
  int input(Ring ring) throws IOException {
    long empty = emptyGate;
    long gate = ring.gate();
    if (gate == empty) {
      return NOTHING_YET;
    }
    return Gate.state(gate) == Gate.OPEN && ring.mark() == passedMark && !knownShut
        ? IN_RING
        : (int) FIND_INPUT.take(this, 0);
  }

  private int inputAtAnyGate(Ring ring) {
    long position = head;
    long tcpCount = ring.tcpCount();
    long gate = ring.gate();
    try {
      long inRing = Gate.tailBeyond(gate, position);
      if (tcpBytesDue(ring, tcpCount, gate, inRing) > 0) {
        return TCP_DUE;
      }
      boolean awaited = Gate.admits(gate) || Gate.state(gate) == Gate.SEALED;
      return inRing != 0 ? IN_RING : awaited ? NOTHING_YET : KERNEL_ONLY;
    } catch (IOException damaged) {
      knownShut = false;
      return IN_RING;
    }
  }

  /** For a selector that already counts as asleep, and so needs the monitor to keep the ring. */
  synchronized boolean isBehindTcp() {
    Ring ring = this.ring;
    return ring != null && inputAtAnyGate(ring) == TCP_DUE;
  }

  /** The kernel has called the socket readable, perhaps for something that nobody announced. */
  void noteKernelEvent() {
    kernelEvent = true;
  }

  boolean takeKernelEvent() {
    if (!kernelEvent) {
      return false;
    }
    kernelEvent = false;
    return true;
  }

  /**
   * Lets the writer use the ring, unless somebody sleeps. Returns whether the gate admits bytes.
   */
  public boolean invite() {
    Ring ring = this.ring;
    if (ring == null) {
      return false;
    }
    long gate = ring.gate();
    if (Gate.state(gate) == Gate.RETIRED) {
      sawRetired = true;
      return false;
    }
    return Gate.admits(gate) || inviteIfNobodySleeps(ring);
  }

  private synchronized boolean inviteIfNobodySleeps(Ring ring) {
    if (threadsInKernel > 0 || socket.received.mode() == Lane.Mode.TCP || !ring.sample.isProven()) {
      return false;
    }
    for (Watch watch : watches) {
      if (!watch.selector.listUnlessSleepingOn(watch)) {
        return false;
      }
    }
    nagle.suspend();
    knownShut = false;
    long drained = head;
    long invited = Gate.of(Gate.INVITED, drained);
    return ring.compareAndSetGate(Gate.of(Gate.SHUT, drained), invited)
        || ring.compareAndSetGate(Gate.of(Gate.SEALED, drained), invited)
        || Gate.admits(ring.gate());
  }

  /**
   * Shuts the gate and keeps it shut until {@link #leaveKernel}, for a sleep or a read without a
   * bound. Fails if the ring holds bytes.
   */
  synchronized boolean shutForKernel() {
    boolean shut = shut();
    threadsInKernel += shut ? 1 : 0;
    return shut;
  }

  synchronized void leaveKernel() {
    threadsInKernel--;
  }

  /** Fails if the ring holds bytes, or seems to because the gate is damaged. */
  synchronized boolean shut() {
    Ring ring = this.ring;
    while (ring != null && !knownShut) {
      long drained = head;
      long gate = ring.gate();
      int state = Gate.state(gate);
      if (gate != Gate.of(state, drained)) {
        return false;
      }
      if (state == Gate.RETIRED) {
        sawRetired = true;
      }
      knownShut =
          state == Gate.SHUT
              || state == Gate.RETIRED
              || ring.compareAndSetGate(gate, Gate.of(Gate.SHUT, drained));
    }
    return true;
  }

  /** Puts the gate on record, for whoever has to explain a hang. */
  void noteSleep() {
    Journal journal = host.journal();
    if (journal != null) {
      noteSleep(journal);
    }
  }

  private synchronized void noteSleep(Journal journal) {
    Ring ring = this.ring;
    if (ring == null) {
      return;
    }
    long position = head;
    long tcpCount = ring.tcpCount();
    long gate = ring.gate();
    try {
      long inRing = Gate.tailBeyond(gate, position);
      long tcpDue = Math.max(0, tcpBytesDue(ring, tcpCount, gate, inRing));
      journal.sleeping(socket, Gate.state(gate), ringBytes() + inRing, ringBytes(), tcpDue);
    } catch (IOException damaged) {
      // The next read reports it.
    }
  }

  Watch[] watches() {
    return watches;
  }

  @Nullable Watch watchOf(GateSelector selector) {
    for (Watch watch : watches) {
      if (watch.selector == selector) {
        return watch;
      }
    }
    return null;
  }

  /** Any thread may call. Either it sees the ring, or attaching the ring sees its watch. */
  public synchronized void keyChanged(Registration key, GateSelector selector) {
    Watch known = watchOf(selector);
    Watch watch = known != null ? known : addWatch(key, selector);
    // The news of a key's end may come after its successor's.
    if (key.isValid()) {
      watch.key = key;
    }
    key.selection.noteChange(key);
    if (ring != null) {
      selector.list(watch);
    }
    watch.key.needsNoNotice = true;
  }

  /** Also drops the watches that no selector will visit again. */
  private Watch addWatch(Registration key, GateSelector selector) {
    Watch[] kept = new Watch[watches.length + 1];
    int count = 0;
    for (Watch watch : watches) {
      if (watch.key.isValid() || watch.listed) {
        kept[count++] = watch;
      }
    }
    Watch added = new Watch(key, selector, this);
    kept[count++] = added;
    watches = Arrays.copyOf(kept, count);
    return added;
  }
}
