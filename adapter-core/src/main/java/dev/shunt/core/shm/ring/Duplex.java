package dev.shunt.core.shm.ring;

import dev.shunt.core.Host;
import dev.shunt.core.Kernel;
import dev.shunt.core.Nagle;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.shm.waiting.Spinner;
import dev.shunt.core.shm.waiting.WaitPolicy;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.util.Objects;

/** One socket's two directions, each on TCP alone until it is given a ring. */
public class Duplex {
  /** A stream of small TCP writes is several times faster with Nagle's algorithm. */
  private static final int TCP_WRITES_BEFORE_NAGLE = 256;

  /** The time to send more is mostly copying, which a ring does not save. */
  private static final int SMALL_MESSAGE_BYTES = 4096;

  /**
   * While the process rests, so many calls at a time skip this code, which the JIT is then spared.
   */
  static final int RESTING_PASS = 64;

  /** Suspended while a ring is in use: a reply on the ring carries no ACK. */
  public final Nagle nagle;

  public final Doorkeeper door;
  public final Inbound inbound;
  public final Outbound outbound;

  private final Kernel kernel;
  private final TcpSocket socket;
  private final WaitPolicy policy;

  /** The count of TCP writes at which the present run of them began. */
  private long tcpRunStart;

  protected Duplex(Host host, WaitPolicy policy, TcpSocket socket) {
    this.kernel = host.kernel();
    this.socket = socket;
    this.policy = policy;
    this.nagle = new Nagle(kernel, kernel.anyFamily(), socket);
    this.door = new Doorkeeper(host, socket, nagle);
    this.inbound = new Inbound(kernel, socket, door);
    this.outbound = new Outbound(kernel, socket, this);
  }

  static Doorkeeper doorOf(TcpSocket socket) {
    return ((Duplex) Objects.requireNonNull(socket.pathState)).door;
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
    inbound.attach(new Spinner(policy));
    outbound.attach(out, new Spinner(policy));
    door.attach(in);
  }

  /** Comes before the kernel's socket closes. Threads may still be in calls, and it may repeat. */
  protected final void retireRings() {
    outbound.retire();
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
   * Gives the rings up while the connection goes on. Any thread may call, again and again, until it
   * returns true. Nothing touches them after that, and others may be attached.
   */
  public final boolean letGo() {
    outbound.letGo();
    // The writer looks at the other ring too, so it is asked again once that has been taken away.
    if (!door.letGo() || !outbound.letGo()) {
      return false;
    }
    outbound.forgetRing();
    door.forgetRing();
    nagle.resume();
    return true;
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
    return socket.tcpCalls() + outbound.ringWrites() + inbound.ringReads();
  }

  /** Only the reader may call. */
  public final void grantReadPassIfResting() {
    if (policy.isResting()) {
      door.grantPass(RESTING_PASS);
    }
  }

  /** The peer has invited this end's writer, so it is spinning. */
  final void openingRing() {
    tcpRunStart = socket.sent.calls();
    nagle.suspend();
    notePeer(false);
  }

  final void wroteOverTcp(long bytes, long nanos) {
    if (bytes <= SMALL_MESSAGE_BYTES) {
      policy.noteSend(nanos);
    }
    notePeer(true);
    Ring in = door.ring();
    if (nagle.isSuspended()
        && in != null
        && socket.sent.calls() - tcpRunStart >= TCP_WRITES_BEFORE_NAGLE) {
      tcpRunStart = socket.sent.calls();
      // The monitor keeps an invitation from slipping in after the check.
      synchronized (door) {
        if (!Gate.admits(in.gate())) {
          nagle.resume();
        }
      }
    }
    if (policy.isResting()) {
      outbound.grantPass(RESTING_PASS);
    }
  }

  private void notePeer(boolean asleep) {
    inbound.spinner().notePeer(asleep);
    for (Watch watch : door.watches()) {
      watch.selector.notePeer(watch, asleep);
    }
  }
}
