package dev.shunt.core.shm.ring;

import dev.shunt.core.Host;
import dev.shunt.core.Kernel;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.shm.waiting.Spinner;
import dev.shunt.core.shm.waiting.WaitPolicy;
import dev.shunt.core.support.Attachment;
import dev.shunt.core.support.Detour;
import dev.shunt.core.support.Log;
import dev.shunt.core.tcp.Nagle;
import dev.shunt.core.text.Text;
import java.io.IOException;
import java.net.StandardSocketOptions;
import org.jspecify.annotations.Nullable;

/** One socket's two directions, each on TCP alone until it is given a ring. */
public class Duplex {
  protected static final Attachment<Duplex> OF_SOCKET = new Attachment<>();

  /** A stream of small TCP writes is several times faster with Nagle's algorithm. */
  private static final int TCP_WRITES_BEFORE_NAGLE = 256;

  /** The time to send more is mostly copying, which a ring does not save. */
  private static final int SMALL_MESSAGE_BYTES = 4096;

  /**
   * A call on the ring raises its flag without a fence, so another processor may see that late.
   * This is many times longer than any processor keeps a store to itself.
   */
  private static final long FLAG_DELAY_NANOS = 10_000_000;

  private static final Detour<Duplex> REVIEW_TCP_RUN =
      new Detour<>() {
        @Override
        protected long run(Duplex duplex, long unused) {
          duplex.reviewTcpRun();
          return 0;
        }
      };

  private static final String DISPUTE =
      "the two ends' counts of TCP bytes disagree, as they do when native code uses the"
          + " socket's descriptor; exclude its port with skip-ports";

  /** Suspended while a ring is in use: a reply on the ring carries no ACK. */
  public final Nagle nagle;

  public final Doorkeeper door;
  public final Inbound inbound;
  public final Outbound outbound;

  private final Host host;
  private final Kernel kernel;
  private final Log log;
  private final TcpSocket socket;
  private final WaitPolicy policy;

  /** The count of TCP writes at which the present run of them began. */
  private long tcpRunStart;

  /** Why the stream's order can no longer be known. */
  private volatile @Nullable String failure;

  private volatile boolean refuted;

  // While the rings are let go.
  private boolean ringsTakenAway;
  private long flagsSeenAt;

  protected Duplex(Host host, WaitPolicy policy, TcpSocket socket) {
    this.host = host;
    this.kernel = host.kernel();
    this.log = host.log();
    this.socket = socket;
    this.policy = policy;
    this.nagle = new Nagle(kernel, kernel.anyFamily(), socket);
    this.door = new Doorkeeper(host, socket, nagle);
    this.inbound = new Inbound(kernel, socket, this, policy);
    this.outbound = new Outbound(host, socket, this);
  }

  static Doorkeeper doorOf(TcpSocket socket) {
    return OF_SOCKET.of(socket).door;
  }

  /**
   * The spinners come with the rings, so that a short connection never builds them.
   *
   * @param peerPid 0 unless the peer is known to be that other process
   */
  public final void attach(Ring out, Ring in, long peerPid) {
    if (peerPid > 0) {
      policy.machine.notePeer(peerPid);
    }
    socket.markEndInDoubt();
    inbound.attach();
    outbound.attach(out, new Spinner(policy, null));
    door.attach(in);
  }

  /** Comes before the kernel's socket closes. Threads may still be in calls, and it may repeat. */
  protected final void retireRings() {
    outbound.retire();
    door.noteOutputEnded();
    if (door.retire()) {
      try {
        // Unread bytes reset the peer, as they do in the kernel.
        kernel.setOption(socket, kernel.anyFamily(), StandardSocketOptions.SO_LINGER, 0);
      } catch (IOException alreadyClosed) {
        // The first call has done it.
      }
    }
  }

  /** Comes before the rings are unmapped. */
  protected final void detachRings() {
    outbound.detach();
    door.detach();
  }

  /**
   * Gives the rings up while the connection goes on. Any one thread at a time may call, again and
   * again, until it returns true. Nothing touches them after that, and others may be attached.
   */
  public final boolean letGo() {
    if (!ringsTakenAway) {
      boolean outTaken = outbound.takeRingAway();
      if (!door.takeRingAway() || !outTaken) {
        return false;
      }
      ringsTakenAway = true;
      flagsSeenAt = host.nanoTime() + FLAG_DELAY_NANOS;
    }
    if (host.nanoTime() - flagsSeenAt < 0 || !door.isQuiet() || !outbound.isQuiet()) {
      return false;
    }
    ringsTakenAway = false;
    outbound.forgetRing();
    door.forgetRing();
    nagle.resume();
    return true;
  }

  /** Whether either end has found that the two may not be one connection. */
  public final boolean isRefuted() {
    return outbound.isRefuted() || refuted;
  }

  /**
   * Resets the connection, and makes every later call name the cause. The caller keeps the
   * descriptor from being closed meanwhile.
   */
  public final void fail(String cause) {
    failure = cause;
    socket.received.useLayers();
    log.log(
        Log.Level.WARN,
        "resetting "
            + Text.endpoint(socket.local())
            + " to "
            + Text.endpoint(socket.peer())
            + ": "
            + cause);
    outbound.retire();
    abort();
  }

  protected final boolean hasSeenRetirement() {
    return door.sawRetired;
  }

  /** Whether a gate has been found retired since the last time that this said so. */
  public final boolean takeRetirement() {
    if (!door.sawRetired) {
      return false;
    }
    door.sawRetired = false;
    return true;
  }

  /**
   * The reads and writes that have moved something, on either path. Another thread may see fewer.
   */
  public final long calls() {
    return socket.tcpCalls() + socket.sent.ringCalls() + socket.received.ringCalls();
  }

  /** Only the reader may call. */
  final void refute(Ring in) {
    refuted = true;
    in.sample.refute();
    in.retire();
    door.sawRetired = true;
  }

  /** Only the reader may call. Returns what it is to throw. */
  final IOException dispute(Ring in) {
    in.sample.dispute();
    in.retire();
    fail(DISPUTE);
    return new IOException(DISPUTE);
  }

  final void throwFailure() throws IOException {
    String cause = failure;
    if (cause != null) {
      throw new IOException("Shunt: " + cause);
    }
  }

  /** Puts the cause in place of the reset by which either end has failed the connection. */
  final IOException explain(IOException error) {
    if (failure == null && outbound.isDisputed()) {
      failure = DISPUTE;
    }
    String cause = failure;
    return cause == null ? error : new IOException("Shunt: " + cause);
  }

  /** A read has met the end of the stream. Throws if that stands for a reset. */
  final void checkEnd() throws IOException {
    if (!door.isRetired() && (failure != null || outbound.hasLostReader())) {
      abort();
      throw kernel.failure(socket, Kernel.Failure.RESET);
    }
  }

  /** The caller keeps the descriptor from being closed meanwhile. */
  final void abort() {
    try {
      kernel.abort(socket);
    } catch (IOException alreadyEnded) {
      // Then nothing more can be sent or received anyway.
    }
  }

  /** The peer has invited this end's writer, so it is spinning. */
  final void openingRing() {
    tcpRunStart = socket.sent.calls();
    nagle.suspend();
    notePeer(false);
  }

  final void wroteOverTcp(long bytes, long nanos) throws IOException {
    if (bytes <= SMALL_MESSAGE_BYTES) {
      policy.noteSend(nanos);
    }
    notePeer(true);
    if (socket.sent.calls() - tcpRunStart >= TCP_WRITES_BEFORE_NAGLE) {
      REVIEW_TCP_RUN.take(this, 0);
    }
    if (policy.isResting()) {
      outbound.useTcp(WaitPolicy.MAX_UNWATCHED_WAITS);
    }
  }

  private void reviewTcpRun() {
    tcpRunStart = socket.sent.calls();
    // The monitor keeps an invitation from slipping in after the check.
    synchronized (door) {
      Ring in = door.ring();
      if (nagle.isSuspended() && in != null && !Gate.admits(in.gate())) {
        nagle.resume();
      }
    }
  }

  private void notePeer(boolean asleep) {
    inbound.waiting().spinner.notePeer(asleep);
    for (Watch watch : door.watches()) {
      watch.selector.notePeer(watch, asleep);
    }
  }
}
