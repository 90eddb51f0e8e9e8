package dev.shunt.core.shm.status;

import dev.shunt.core.TcpSocket;
import dev.shunt.core.shm.pairing.Pairing;
import dev.shunt.core.shm.pairing.TcpReason;
import dev.shunt.core.shm.ring.Outbound;
import dev.shunt.core.shm.status.StatusBoard.Slot;
import dev.shunt.core.support.Log;
import dev.shunt.core.text.Text;
import org.jspecify.annotations.Nullable;

/** What {@code shunt stat}, JMX and the log are told of one connection. */
public final class ConnectionStatus implements Pairing.Listener {
  private final StatusBoard board;
  private final TcpSocket socket;

  private final Outbound outbound;
  private volatile @Nullable Slot slot;
  private boolean reported;
  private boolean counted;

  // As of the last showUse(), under the pairing's monitor.
  private Hindrance hindrance = Hindrance.LONG_WAITS;
  private long tcpBytes;
  private long fileBytes;
  private long overflows;

  public ConnectionStatus(StatusBoard board, TcpSocket socket, Outbound outbound) {
    this.outbound = outbound;
    this.board = board;
    this.socket = socket;
  }

  public void list(TcpReason reason) {
    if (slot == null) {
      slot = board.list(socket, reason);
    } else {
      showReason(reason);
    }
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

  /** A call on the ring leaves its count to the next one on TCP, which may never come. */
  @Override
  public void showUse() {
    socket.sent.show();
    socket.received.show();
    long onTcp = socket.sent.bytes() + socket.received.bytes() - tcpBytes;
    long inFiles = socket.sent.fileBytes() - fileBytes;
    long ringsFull = outbound.overflows() - overflows;
    if (2 * inFiles > onTcp) {
      hindrance = Hindrance.FILES;
    } else if (onTcp > 0 && board.policy.hasRestedLately()) {
      hindrance = Hindrance.BUSY_CORES;
    } else if (onTcp > 0) {
      hindrance = ringsFull > 0 ? Hindrance.SLOW_READER : Hindrance.LONG_WAITS;
    }
    tcpBytes += onTcp;
    fileBytes += inFiles;
    overflows += ringsFull;
    Slot listed = slot;
    if (listed != null) {
      board.showUse(listed, hindrance);
    }
  }

  public Hindrance hindrance() {
    return hindrance;
  }

  public void addTo(Totals totals, boolean paired) {
    if (counted) {
      return;
    }
    totals.connections += socket.isEstablished() ? 1 : 0;
    totals.pairedConnections += paired ? 1 : 0;
    totals.sentRing += socket.sent.ringBytes();
    totals.sentTcp += socket.sent.bytes();
    totals.receivedRing += socket.received.ringBytes();
    totals.receivedTcp += socket.received.bytes();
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
            + (" sent.ring=" + socket.sent.ringBytes() + " sent.tcp=" + socket.sent.bytes())
            + (" received.ring="
                + socket.received.ringBytes()
                + " received.tcp="
                + socket.received.bytes())
            + (reason == null ? "" : " reason=" + reason.describe()));
  }
}
