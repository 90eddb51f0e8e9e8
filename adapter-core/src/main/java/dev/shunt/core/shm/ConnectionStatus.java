package dev.shunt.core.shm;

import dev.shunt.core.Log;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.Text;
import dev.shunt.core.shm.StatusBoard.Slot;
import org.jspecify.annotations.Nullable;

/** What {@code shunt stat}, JMX and the log are told of one connection. */
final class ConnectionStatus {
  private final StatusBoard board;
  private final TcpSocket socket;
  private final Doorkeeper door;
  private final Outbound outbound;

  private volatile @Nullable Slot slot;
  private boolean reported;
  private boolean counted;

  ConnectionStatus(StatusBoard board, TcpSocket socket, Doorkeeper door, Outbound outbound) {
    this.board = board;
    this.socket = socket;
    this.door = door;
    this.outbound = outbound;
  }

  void list(TcpReason reason) {
    slot = board.list(socket, reason);
  }

  /** Only the thread that closes the descriptor calls. */
  void unlist() {
    Slot listed = slot;
    if (listed != null) {
      slot = null;
      board.unlist(listed);
    }
  }

  void showReason(@Nullable TcpReason reason) {
    Slot listed = slot;
    if (listed != null) {
      board.showReason(listed, reason);
    }
  }

  void showReceived() {
    Slot listed = slot;
    if (listed != null) {
      board.showReceived(listed, door.head, door.tcpBytes());
    }
  }

  void showSent() {
    Slot listed = slot;
    if (listed != null) {
      board.showSent(listed, outbound.ringBytes(), outbound.tcpBytes());
    }
  }

  void addTo(Totals totals, boolean paired) {
    if (counted) {
      return;
    }
    totals.connections += socket.isEstablished() ? 1 : 0;
    totals.pairedConnections += paired ? 1 : 0;
    totals.sentRing += outbound.ringBytes();
    totals.sentTcp += outbound.tcpBytes();
    totals.receivedRing += door.head;
    totals.receivedTcp += door.tcpBytes();
  }

  /** From now on the process's totals hold this connection's. Under their monitor. */
  void markCounted() {
    counted = true;
  }

  /** The monitor makes an exit wait for a closing thread's line. */
  synchronized void reportOnce(Log log, @Nullable TcpReason reason) {
    if (reported || !socket.isEstablished()) {
      return;
    }
    reported = true;
    log.log(
        Log.Level.INFO,
        ("connection local=" + Text.endpoint(socket.local()))
            + (" peer=" + Text.endpoint(socket.peer()))
            + (" sent.ring=" + outbound.ringBytes() + " sent.tcp=" + outbound.tcpBytes())
            + (" received.ring=" + door.head + " received.tcp=" + door.tcpBytes())
            + (reason == null ? "" : " reason=" + reason.describe()));
  }
}
