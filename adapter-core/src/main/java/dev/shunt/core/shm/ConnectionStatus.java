package dev.shunt.core.shm;

import dev.shunt.core.Log;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.Text;
import org.jspecify.annotations.Nullable;

/** What {@code shunt stat}, JMX and the log are told of one connection. */
final class ConnectionStatus {
  private final StatusBoard board;
  private final TcpSocket socket;
  private final Doorkeeper door;
  private final Outbound outbound;

  private volatile long slot = StatusBoard.NO_SLOT;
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

  void unlist() {
    long listed = slot;
    slot = StatusBoard.NO_SLOT;
    board.unlist(listed);
  }

  void showReason(@Nullable TcpReason reason) {
    board.showReason(slot, reason);
  }

  void showReceived() {
    long listed = slot;
    board.show(listed, StatusLayout.RECEIVED_RING, door.head);
    board.show(listed, StatusLayout.RECEIVED_TCP, door.tcpBytes());
  }

  void showSent() {
    long listed = slot;
    board.show(listed, StatusLayout.SENT_RING, outbound.ringBytes());
    board.show(listed, StatusLayout.SENT_TCP, outbound.tcpBytes());
  }

  Totals totals(boolean paired) {
    Totals totals = new Totals();
    if (counted) {
      return totals;
    }
    totals.connections = socket.isEstablished() ? 1 : 0;
    totals.pairedConnections = paired ? 1 : 0;
    totals.sentRing = outbound.ringBytes();
    totals.sentTcp = outbound.tcpBytes();
    totals.receivedRing = door.head;
    totals.receivedTcp = door.tcpBytes();
    return totals;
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
