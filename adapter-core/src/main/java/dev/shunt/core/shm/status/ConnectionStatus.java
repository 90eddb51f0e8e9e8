package dev.shunt.core.shm.status;

import dev.shunt.core.Log;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.Text;
import dev.shunt.core.shm.pairing.Pairing;
import dev.shunt.core.shm.pairing.TcpReason;
import dev.shunt.core.shm.ring.Doorkeeper;
import dev.shunt.core.shm.ring.Outbound;
import dev.shunt.core.shm.status.StatusBoard.Slot;
import org.jspecify.annotations.Nullable;

/** What {@code shunt stat}, JMX and the log are told of one connection. */
public final class ConnectionStatus implements Pairing.Listener {
  private final StatusBoard board;
  private final TcpSocket socket;
  private final Doorkeeper door;
  private final Outbound outbound;

  private volatile @Nullable Slot slot;
  private boolean reported;
  private boolean counted;

  public ConnectionStatus(StatusBoard board, TcpSocket socket, Doorkeeper door, Outbound outbound) {
    this.board = board;
    this.socket = socket;
    this.door = door;
    this.outbound = outbound;
  }

  public void list(TcpReason reason) {
    slot = board.list(socket, reason);
  }

  /** Only the thread that closes the descriptor calls. */
  public void unlist() {
    Slot listed = slot;
    if (listed != null) {
      slot = null;
      board.unlist(listed);
    }
  }

  @Override
  public void showReason(@Nullable TcpReason reason) {
    Slot listed = slot;
    if (listed != null) {
      board.showReason(listed, reason);
    }
  }

  public void showReceived() {
    Slot listed = slot;
    if (listed != null) {
      board.showReceived(listed, door.ringBytes(), door.tcpBytes());
    }
  }

  public void showSent() {
    Slot listed = slot;
    if (listed != null) {
      board.showSent(listed, outbound.ringBytes(), outbound.tcpBytes());
    }
  }

  public void addTo(Totals totals, boolean paired) {
    if (counted) {
      return;
    }
    totals.connections += socket.isEstablished() ? 1 : 0;
    totals.pairedConnections += paired ? 1 : 0;
    totals.sentRing += outbound.ringBytes();
    totals.sentTcp += outbound.tcpBytes();
    totals.receivedRing += door.ringBytes();
    totals.receivedTcp += door.tcpBytes();
  }

  /** From now on the process's totals hold this connection's. Under their monitor. */
  public void markCounted() {
    counted = true;
  }

  /** The monitor makes an exit wait for a closing thread's line. */
  public synchronized void reportOnce(Log log, @Nullable TcpReason reason) {
    if (reported || !socket.isEstablished()) {
      return;
    }
    reported = true;
    log.log(
        Log.Level.INFO,
        ("connection local=" + Text.endpoint(socket.local()))
            + (" peer=" + Text.endpoint(socket.peer()))
            + (" sent.ring=" + outbound.ringBytes() + " sent.tcp=" + outbound.tcpBytes())
            + (" received.ring=" + door.ringBytes() + " received.tcp=" + door.tcpBytes())
            + (reason == null ? "" : " reason=" + reason.describe()));
  }
}
