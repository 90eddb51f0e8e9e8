package dev.shunt.core.shm;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Layer;
import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.shm.ring.GateSelector;
import dev.shunt.core.shm.status.Totals;
import dev.shunt.core.support.Log;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries a connection's bytes over shared memory whenever its reader is awake, and over TCP
 * otherwise. It sits directly on the kernel, and must have seen each socket from its first byte.
 */
public final class SharedMemoryLayer extends Layer {
  /** Many of the peer's keeper's ticks. */
  private static final long RECALL_NANOS = 2_000_000_000;

  private static final long RECALL_POLL_NANOS = 1_000_000;

  private static final String STRANDED =
      "the application took the socket's descriptor while shared memory held bytes that the peer"
          + " could not send again; exclude its port with skip-ports";

  private final Host host;

  /** Of the connections that have closed. Its own monitor guards it. */
  private final Totals closed = new Totals();

  /** Made at first use, as many JVMs never open a socket. */
  private volatile @Nullable Commons commons;

  private boolean exiting;

  public SharedMemoryLayer(Host host) {
    super(host.kernel());
    this.host = host;
  }

  /** Of all connections so far. */
  public Totals totals() {
    Totals totals = new Totals();
    addGainsTo(totals);
    synchronized (closed) {
      totals.add(closed);
      for (TcpSocket socket : host.sockets().snapshot()) {
        Connection.of(socket).addTo(totals);
      }
    }
    return totals;
  }

  public void showNativeTransport() {
    commons().board.showNativeTransport();
  }

  /** The JVM is about to be saved. What it is restored on is found out anew. */
  public synchronized void startAfresh() {
    Commons made = commons;
    if (made != null) {
      made.leave();
      synchronized (closed) {
        addGainsTo(closed);
      }
      commons = null;
    }
  }

  @Override
  public void opened(TcpSocket socket) {
    Connection.attachTo(socket, host, commons());
    next.opened(socket);
  }

  @Override
  public void listen(TcpSocket socket, int backlog) throws IOException {
    commons().board.open();
    next.listen(socket, backlog);
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    Connection.of(socket).pairing.dialling();
    return next.connect(socket, family, peer);
  }

  @Override
  public void established(TcpSocket socket) {
    Connection connection = Connection.of(socket);
    connection.status.list(connection.begin());
    next.established(socket);
  }

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    Connection connection = Connection.of(socket);
    connection.beforeRead();
    return connection.inbound.read(into, offset, length);
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    Connection connection = Connection.of(socket);
    connection.beforeWrite();
    return connection.outbound.write(from, offset, length);
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    return Connection.of(socket).outbound.transfer(file, position, length);
  }

  @Override
  public int sendUrgent(TcpSocket socket, byte value) throws IOException {
    // Whether this byte joins the stream depends on what the receiver's kernel holds before it.
    // So that must be all that is unread, and from here on no count holds.
    Connection.of(socket).outbound.resend();
    Connection.of(socket).outbound.retire();
    return next.sendUrgent(socket, value);
  }

  @Override
  public int available(TcpSocket socket) throws IOException {
    return Connection.of(socket).inbound.available();
  }

  @Override
  public void await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    if (event == POLL_IN) {
      Connection.of(socket).inbound.await(nanos, stillOpen);
    } else {
      next.await(socket, event, nanos, stillOpen);
    }
  }

  @Override
  public void setOption(
      TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    Connection.of(socket).nagle.setOption(family, option, value);
  }

  @Override
  public Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    return Connection.of(socket).nagle.getOption(family, option);
  }

  @Override
  public void shutdown(TcpSocket socket, int direction) throws IOException {
    if (direction != SHUT_WRITE) {
      Connection.of(socket).door.retire();
    }
    if (direction != SHUT_READ) {
      Connection.of(socket).outbound.retire();
      Connection.of(socket).door.noteOutputEnded();
    }
    next.shutdown(socket, direction);
  }

  /** Returns once the kernel has, or is about to get, all that is unread. */
  @Override
  public void exposing(List<TcpSocket> sockets) {
    for (TcpSocket socket : sockets) {
      Connection.of(socket).pairing.expose();
    }
    long start = System.nanoTime();
    for (TcpSocket socket : sockets) {
      Connection connection = Connection.of(socket);
      while (connection.door.holdsBytes() && System.nanoTime() - start < RECALL_NANOS) {
        LockSupport.parkNanos(RECALL_POLL_NANOS);
      }
      connection.pairing.failIfStranded(STRANDED);
    }
    next.exposing(sockets);
  }

  @Override
  public void abort(TcpSocket socket) throws IOException {
    Connection.of(socket).retire();
    next.abort(socket);
  }

  @Override
  public void closing(TcpSocket socket) {
    Connection.of(socket).retire();
    next.closing(socket);
  }

  @Override
  public void close(TcpSocket socket) throws IOException {
    Connection connection = Connection.of(socket);
    try {
      connection.retire();
      connection.release();
      report(connection);
      synchronized (closed) {
        connection.addTo(closed);
        connection.status.markCounted();
      }
    } finally {
      next.close(socket);
    }
  }

  @Override
  public void keyChanged(Registration key) {
    GateSelector selector = gateSelector(key.selection);
    if (key.socket == null) {
      key.selection.kernelPollDue = true;
    } else {
      Connection.of(key.socket).door.keyChanged(key, selector);
    }
  }

  @Override
  public void select(Selection selection, long timeoutMillis) throws IOException {
    gateSelector(selection).select(timeoutMillis);
  }

  @Override
  public boolean wakeUp(Selection selection) {
    return gateSelector(selection).wakeUp();
  }

  @Override
  public void exiting() {
    Commons made;
    synchronized (this) {
      exiting = true;
      made = commons;
    }
    if (made != null) {
      made.leave();
    }
    for (TcpSocket socket : host.sockets().snapshot()) {
      // The kernel is about to close it, and unread bytes must then reset the peer.
      Connection.of(socket).retire();
      report(Connection.of(socket));
    }
    next.exiting();
  }

  private void addGainsTo(Totals totals) {
    Commons made = commons;
    if (made != null) {
      totals.savedNanos += made.policy.savedNanos();
      totals.spunNanos += made.policy.spunNanos();
    }
  }

  private Commons commons() {
    Commons made = commons;
    return made != null ? made : makeCommons();
  }

  private synchronized Commons makeCommons() {
    Commons made = commons;
    if (made == null) {
      made = new Commons(host);
      if (exiting) {
        made.leave();
      }
      commons = made;
    }
    return made;
  }

  private void report(Connection connection) {
    if (host.log().isEnabled(Log.Level.INFO)) {
      connection.status.reportOnce(host.log(), connection.pairing.reason());
    }
  }

  private GateSelector gateSelector(Selection selection) {
    if (selection.rings instanceof GateSelector known) {
      return known;
    }
    synchronized (selection) {
      if (selection.rings == null) {
        selection.rings =
            new GateSelector(host.kernel(), selection, host.options(), commons().policy);
      }
      return (GateSelector) selection.rings;
    }
  }
}
