package dev.shunt.core.shm;

import dev.shunt.core.Host;
import dev.shunt.core.Kernel;
import dev.shunt.core.Nagle;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.util.Objects;

/** One socket's two directions, and their life from pairing to close. */
final class Connection {
  /** A stream of small TCP writes is several times faster with Nagle's algorithm. */
  private static final int TCP_WRITES_BEFORE_NAGLE = 256;

  /** Suspended while a ring is in use: a reply on the ring carries no ACK. */
  final Nagle nagle;

  final Doorkeeper door;
  final Inbound inbound;
  final Outbound outbound;
  final BusyMeter meter;
  final Pairing pairing;
  final ConnectionStatus status;

  private final Kernel kernel;
  private final TcpSocket socket;
  private final Options options;
  private final Contention contention;

  private int tcpWritesInARow;

  Connection(
      Host host,
      MeetingPlace place,
      StatusBoard board,
      Contention contention,
      BusyMeter meter,
      TcpSocket socket) {
    this.meter = meter;
    this.kernel = host.kernel();
    this.socket = socket;
    this.options = host.options();
    this.contention = contention;
    this.nagle = new Nagle(kernel, kernel.anyFamily(), socket);
    this.door = new Doorkeeper(host, socket, nagle);
    this.inbound = new Inbound(kernel, socket, door);
    this.outbound = new Outbound(kernel, socket, this);
    this.status = new ConnectionStatus(board, socket, door, outbound);
    this.pairing = new Pairing(host, place, socket, this);
  }

  static Connection of(TcpSocket socket) {
    return (Connection) Objects.requireNonNull(socket.pathState);
  }

  /** The spinners come with the rings, so that a short connection never builds them. */
  void attach(Ring out, Ring in) {
    inbound.attach(new Spinner(options, contention));
    outbound.attach(out, new Spinner(options, contention));
    door.attach(in);
  }

  /** The peer has invited this end's writer, so it is spinning. */
  void openingRing() {
    tcpWritesInARow = 0;
    nagle.suspend();
    inbound.spinner().encourage();
    for (Watch watch : door.watches()) {
      watch.selector.encourage(watch);
    }
  }

  void wroteOverTcp() {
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

  void addTo(Totals totals) {
    status.addTo(totals, pairing.hasPaired());
  }

  /** Comes before the kernel's socket closes. Threads may still be in calls, and it may repeat. */
  void retire() {
    pairing.giveUp();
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

  /** Comes last, when the JDK has let every reader, writer and selector out. */
  void release() {
    outbound.detach();
    door.detach();
    pairing.release();
    status.unlist();
    meter.closed(outbound.ringBytes() + outbound.tcpBytes() + door.head + door.tcpBytes());
  }
}
