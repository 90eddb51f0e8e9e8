package dev.shunt.core.trace;

import dev.shunt.core.TcpSocket;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.os.TcpTable;
import java.io.IOException;
import java.util.Map;

/**
 * Notes the state and the queues of quiet sockets. Reading the kernel's table takes milliseconds.
 */
final class KernelQueues {
  private static final long REST_FACTOR = 50;

  /** A peer may close at any time. */
  private static final long ROUTINE_NANOS = 5_000_000_000L;

  private final Recorder recorder;
  private long lastRead = System.nanoTime() - ROUTINE_NANOS;
  private long cost;
  private int part;

  KernelQueues(Recorder recorder) {
    this.recorder = recorder;
  }

  /** Returns whether it has noted anything. */
  boolean look(Map<TcpSocket, SocketSubject> quiet, boolean atOnce) throws IOException {
    long now = System.nanoTime();
    boolean urgent = part != recorder.part();
    for (SocketSubject subject : quiet.values()) {
      TcpTable.Row known = subject.queues;
      urgent |= known == null || known.unread() + known.unsent() > 0;
    }
    if (quiet.isEmpty()
        || (!atOnce
            && now - lastRead
                < (urgent ? REST_FACTOR * cost : Math.max(ROUTINE_NANOS, REST_FACTOR * cost)))) {
      return false;
    }
    TcpTable table = TcpTable.read();
    lastRead = System.nanoTime();
    // The first reading also loads classes.
    cost = cost == 0 ? 1 : lastRead - now;
    boolean noted = false;
    synchronized (recorder) {
      boolean restates = part != recorder.part();
      part = recorder.part();
      for (Map.Entry<TcpSocket, SocketSubject> entry : quiet.entrySet()) {
        // Otherwise bytes have moved meanwhile, and the table may be older than they are.
        if (entry.getValue().turn.lastMove - now < 0) {
          noted |= note(entry.getKey(), entry.getValue(), table, restates);
        }
      }
    }
    return noted;
  }

  private boolean note(TcpSocket socket, SocketSubject subject, TcpTable table, boolean restates) {
    TcpTable.Row row = table.find(socket.local(), socket.peer());
    TcpTable.Row known = subject.queues;
    subject.queues = row == null ? TcpTable.Row.GONE : row;
    if (row == null || (known != null && row.isLike(known) && !restates)) {
      return false;
    }
    TcpTable.Row peers = table.find(socket.peer(), socket.local());
    TraceRecord note = recorder.noteOfProcess(RecordType.QUEUES).add(row.state()).add(row.unread());
    note.subject = subject.id;
    recorder.emit(note.add(row.unsent()).add(peers == null ? -1 : peers.unread()));
    return true;
  }
}
