package dev.shunt.core.shm;

import dev.shunt.core.Host;
import dev.shunt.core.Kernel;
import dev.shunt.core.Nagle;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.Text;
import java.io.IOException;
import java.net.StandardSocketOptions;
import org.jspecify.annotations.Nullable;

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

  private final Kernel kernel;
  private final TcpSocket socket;
  private final StatusBoard board;
  private final Spinner readSpinner;
  private volatile long statusSlot = StatusBoard.NO_SLOT;
  private int tcpWritesInARow;
  private boolean reported;

  Connection(
      Host host,
      MeetingPlace place,
      StatusBoard board,
      Contention contention,
      BusyMeter meter,
      TcpSocket socket) {
    this.meter = meter;
    this.board = board;
    this.kernel = host.kernel();
    this.socket = socket;
    this.readSpinner = new Spinner(host.options(), contention);
    this.nagle = new Nagle(kernel, kernel.anyFamily(), socket);
    this.door = new Doorkeeper(host, socket, nagle);
    this.inbound = new Inbound(kernel, socket, door, readSpinner);
    this.outbound = new Outbound(kernel, socket, this, new Spinner(host.options(), contention));
    this.pairing = new Pairing(host, place, socket, this);
  }

  /** Null for a socket that was opened before this layer was in the chain. */
  static @Nullable Connection of(TcpSocket socket) {
    return (Connection) socket.pathState;
  }

  void established() {
    statusSlot = board.list(socket, pairing.firstReason());
  }

  void showReason(@Nullable TcpReason reason) {
    board.showReason(statusSlot, reason);
  }

  void showReceived() {
    long slot = statusSlot;
    board.show(slot, StatusLayout.RECEIVED_RING, door.head);
    board.show(slot, StatusLayout.RECEIVED_TCP, door.tcpBytes());
  }

  void showSent() {
    long slot = statusSlot;
    board.show(slot, StatusLayout.SENT_RING, outbound.ringBytes());
    board.show(slot, StatusLayout.SENT_TCP, outbound.tcpBytes());
  }

  Totals totals() {
    Totals totals = new Totals();
    totals.connections = socket.isEstablished() ? 1 : 0;
    totals.pairedConnections = pairing.hasPaired() ? 1 : 0;
    totals.sentRing = outbound.ringBytes();
    totals.sentTcp = outbound.tcpBytes();
    totals.receivedRing = door.head;
    totals.receivedTcp = door.tcpBytes();
    return totals;
  }

  /** The peer has invited this end's writer, so it is spinning. */
  void openingRing() {
    tcpWritesInARow = 0;
    nagle.suspend();
    readSpinner.encourage();
    for (Watch watch : door.watches()) {
      watch.selector.encourage(watch);
    }
  }

  void wroteOverTcp() {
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
    long slot = statusSlot;
    statusSlot = StatusBoard.NO_SLOT;
    board.unlist(slot);
    meter.closed(outbound.ringBytes() + outbound.tcpBytes() + door.head + door.tcpBytes());
  }

  /** The line for the log, or null if there is none or it has been taken. */
  synchronized @Nullable String takeReport() {
    if (reported || !socket.isEstablished()) {
      return null;
    }
    reported = true;
    TcpReason reason = pairing.reason();
    return ("connection local=" + Text.endpoint(socket.local()))
        + (" peer=" + Text.endpoint(socket.peer()))
        + (" sent.ring=" + outbound.ringBytes() + " sent.tcp=" + outbound.tcpBytes())
        + (" received.ring=" + door.head + " received.tcp=" + door.tcpBytes())
        + (reason == null ? "" : " reason=" + reason.describe());
  }
}
