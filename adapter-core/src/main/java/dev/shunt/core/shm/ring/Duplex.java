package dev.shunt.core.shm.ring;

import dev.shunt.core.Host;
import dev.shunt.core.Kernel;
import dev.shunt.core.Nagle;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import dev.shunt.core.shm.waiting.Contention;
import dev.shunt.core.shm.waiting.Spinner;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.util.Objects;

/** One socket's two directions, each on TCP alone until it is given a ring. */
public class Duplex {
  /** A stream of small TCP writes is several times faster with Nagle's algorithm. */
  private static final int TCP_WRITES_BEFORE_NAGLE = 256;

  /** Suspended while a ring is in use: a reply on the ring carries no ACK. */
  public final Nagle nagle;

  public final Doorkeeper door;
  public final Inbound inbound;
  public final Outbound outbound;

  private final Kernel kernel;
  private final TcpSocket socket;
  private final Options options;
  private final Contention contention;

  private int tcpWritesInARow;

  protected Duplex(Host host, Contention contention, TcpSocket socket) {
    this.kernel = host.kernel();
    this.socket = socket;
    this.options = host.options();
    this.contention = contention;
    this.nagle = new Nagle(kernel, kernel.anyFamily(), socket);
    this.door = new Doorkeeper(host, socket, nagle);
    this.inbound = new Inbound(kernel, socket, door);
    this.outbound = new Outbound(kernel, socket, this);
  }

  static Doorkeeper doorOf(TcpSocket socket) {
    return ((Duplex) Objects.requireNonNull(socket.pathState)).door;
  }

  /** The spinners come with the rings, so that a short connection never builds them. */
  public final void attach(Ring out, Ring in) {
    inbound.attach(new Spinner(options, contention));
    outbound.attach(out, new Spinner(options, contention));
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

  /** The peer has invited this end's writer, so it is spinning. */
  final void openingRing() {
    tcpWritesInARow = 0;
    nagle.suspend();
    inbound.spinner().encourage();
    for (Watch watch : door.watches()) {
      watch.selector.encourage(watch);
    }
  }

  final void wroteOverTcp() {
    inbound.spinner().noteWakingPeer();
    for (Watch watch : door.watches()) {
      watch.selector.noteWakingPeer();
    }
    Ring in = door.ring();
    if (nagle.isSuspended() && in != null && ++tcpWritesInARow >= TCP_WRITES_BEFORE_NAGLE) {
      tcpWritesInARow = 0;
      // The monitor keeps an invitation from slipping in after the check.
      synchronized (door) {
        if (!Gate.admits(in.gate())) {
          nagle.resume();
        }
      }
    }
  }
}
