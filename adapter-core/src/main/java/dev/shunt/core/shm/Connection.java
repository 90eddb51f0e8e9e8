package dev.shunt.core.shm;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.shm.pairing.BusyMeter;
import dev.shunt.core.shm.pairing.MeetingPlace;
import dev.shunt.core.shm.pairing.Pairing;
import dev.shunt.core.shm.ring.Duplex;
import dev.shunt.core.shm.status.ConnectionStatus;
import dev.shunt.core.shm.status.StatusBoard;
import dev.shunt.core.shm.status.Totals;
import dev.shunt.core.shm.waiting.Contention;
import java.util.Objects;

/** One socket's life from pairing to close: its two directions, its pairing and its status. */
public final class Connection extends Duplex {
  public final BusyMeter meter;
  public final Pairing pairing;
  final ConnectionStatus status;

  Connection(
      Host host,
      MeetingPlace place,
      StatusBoard board,
      Contention contention,
      BusyMeter meter,
      TcpSocket socket) {
    super(host, contention, socket);
    this.meter = meter;
    this.status = new ConnectionStatus(board, socket, door, outbound);
    this.pairing = new Pairing(host, place, socket, this, meter, status);
  }

  public static Connection of(TcpSocket socket) {
    return (Connection) Objects.requireNonNull(socket.pathState);
  }

  void addTo(Totals totals) {
    status.addTo(totals, pairing.hasPaired());
  }

  /** Comes before the kernel's socket closes. Threads may still be in calls, and it may repeat. */
  void retire() {
    pairing.giveUp();
    retireRings();
  }

  /** Comes last, when the JDK has let every reader, writer and selector out. */
  void release() {
    detachRings();
    pairing.release();
    status.unlist();
    meter.closed(outbound.ringBytes() + outbound.tcpBytes() + door.ringBytes() + door.tcpBytes());
  }
}
