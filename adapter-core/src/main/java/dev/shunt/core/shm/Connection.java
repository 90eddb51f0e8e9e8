package dev.shunt.core.shm;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import dev.shunt.core.shm.pairing.BusyMeter;
import dev.shunt.core.shm.pairing.Pairing;
import dev.shunt.core.shm.pairing.TcpReason;
import dev.shunt.core.shm.ring.Duplex;
import dev.shunt.core.shm.status.ConnectionStatus;
import dev.shunt.core.shm.status.Totals;
import dev.shunt.core.support.Detour;
import java.io.IOException;

/** One socket's life from pairing to close: its two directions, its pairing and its status. */
public final class Connection extends Duplex {
  private static final Detour<Connection> PAIR_BEFORE_READ =
      new Detour<>() {
        @Override
        protected long run(Connection connection, long unused) {
          connection.door.useTcp(connection.advancePairing());
          return 0;
        }
      };

  private static final Detour<Connection> PAIR_BEFORE_WRITE =
      new Detour<>() {
        @Override
        protected long run(Connection connection, long unused) {
          connection.outbound.useTcp(connection.advancePairing());
          return 0;
        }
      };

  public final BusyMeter meter;
  public final Pairing pairing;
  final ConnectionStatus status;

  private final TcpSocket socket;

  private Connection(Host host, Commons commons, TcpSocket socket) {
    super(host, commons.policy, socket);
    this.meter = new BusyMeter(commons.busyBar, host.options().pair == Options.Pair.ALWAYS);
    this.status = new ConnectionStatus(commons.board, socket, outbound);
    this.pairing = new Pairing(host, commons.place, commons.store, socket, this, meter, status);
    this.socket = socket;
    beginOnTcp();
  }

  static void attachTo(TcpSocket socket, Host host, Commons commons) {
    OF_SOCKET.attach(socket, new Connection(host, commons, socket));
  }

  /** Comes before the first read or write. Returns why it is on TCP. */
  TcpReason begin() {
    TcpReason reason = pairing.begin();
    beginOnTcp();
    return reason;
  }

  private void beginOnTcp() {
    socket.received.useTcp(pairing.callsToSpare());
    socket.sent.useTcp(pairing.callsToSpare());
  }

  public static Connection of(TcpSocket socket) {
    return (Connection) OF_SOCKET.of(socket);
  }

  /** Takes pairing a step further, unless the rings are there and in order. */
  void beforeRead() throws IOException {
    if (needsPairing()) {
      PAIR_BEFORE_READ.take(this, 0);
    }
  }

  void beforeWrite() throws IOException {
    if (needsPairing()) {
      PAIR_BEFORE_WRITE.take(this, 0);
    }
  }

  private boolean needsPairing() {
    return door.ring() == null || hasSeenRetirement();
  }

  /** Returns how many of the next calls pairing can spare. */
  private long advancePairing() {
    if (takeRetirement()) {
      pairing.followPeer();
    }
    if (door.ring() != null) {
      return 0;
    }
    pairing.advance();
    return pairing.callsToSpare();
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
    meter.closed(
        socket.sent.ringBytes()
            + socket.sent.bytes()
            + socket.received.ringBytes()
            + socket.received.bytes());
  }
}
