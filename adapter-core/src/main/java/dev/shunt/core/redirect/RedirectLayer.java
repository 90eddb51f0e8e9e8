package dev.shunt.core.redirect;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.Layer;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.support.Attachment;
import dev.shunt.core.support.Log;
import dev.shunt.core.text.Text;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ProtocolFamily;
import java.net.SocketException;
import java.net.SocketOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Connects to a Unix socket in place of a port of this host. The TCP socket stays open beside it,
 * bound but never connected, to hold the application's options and its port. It takes the
 * connection back if the first bytes are an {@link Opening} that needs TCP.
 */
public final class RedirectLayer extends Layer {
  /** A wait that began on the Unix socket would never hear of TCP's bytes. */
  private static final long TENTATIVE_WAIT_NANOS = 20_000_000;

  private static final Attachment<Redirection> REDIRECTION = new Attachment<>();

  private final Host host;
  private final UnixSockets unixSockets;
  private final Set<String> warnings = ConcurrentHashMap.newKeySet();
  private final Set<Integer> portsThatNeedTcp = ConcurrentHashMap.newKeySet();

  public RedirectLayer(SocketCalls next, Host host, UnixSockets unixSockets) {
    super(next);
    this.host = host;
    this.unixSockets = unixSockets;
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    String path = host.options().redirects.get(peer.getPort());
    if (path == null
        || portsThatNeedTcp.contains(peer.getPort())
        || !isThisHost(peer.getAddress())
        || !redirect(socket, family, path)) {
      return next.connect(socket, family, peer);
    }
    // As TCP does even on loopback, and as programs therefore expect.
    return socket.isBlocking() ? 1 : WOULD_BLOCK;
  }

  @Override
  public boolean finishConnect(TcpSocket socket) throws IOException {
    return socket.displaced != null || next.finishConnect(socket);
  }

  @Override
  public void established(TcpSocket socket) {
    next.established(socket);
    if (tentative(socket) != null) {
      socket.received.useLayers();
      socket.sent.useLayers();
    }
  }

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    for (Redirection first = tentative(socket); first != null; first = tentative(socket)) {
      long count = first.readFirst(into, offset, length);
      if (count != WOULD_BLOCK || (first.isTentative() && !socket.isBlocking())) {
        return count;
      }
      if (first.isTentative()) {
        await(socket, POLL_IN, 0, null);
      }
    }
    return next.read(socket, into, offset, length);
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    Redirection first = tentative(socket);
    if (first != null) {
      first.beforeWrite(from, offset, length);
    }
    return next.write(socket, from, offset, length);
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    settle(socket);
    return next.transfer(socket, file, position, length);
  }

  @Override
  public void await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    boolean cut = tentative(socket) != null && (nanos == 0 || nanos > TENTATIVE_WAIT_NANOS);
    next.await(socket, event, cut ? TENTATIVE_WAIT_NANOS : nanos, stillOpen);
  }

  @Override
  public void setBlocking(TcpSocket socket, boolean blocking) throws IOException {
    Redirection redirection = REDIRECTION.find(socket);
    if (redirection != null) {
      redirection.setBlocking(next, blocking);
    } else {
      next.setBlocking(socket, blocking);
    }
  }

  @Override
  public void setOption(
      TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    Redirection redirection = REDIRECTION.find(socket);
    if (redirection != null) {
      redirection.setOption(family, option, value);
    } else {
      next.setOption(socket, family, option, value);
    }
  }

  @Override
  public Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    Redirection redirection = REDIRECTION.find(socket);
    return redirection != null
        ? redirection.getOption(family, option)
        : next.getOption(socket, family, option);
  }

  @Override
  public void shutdown(TcpSocket socket, int direction) throws IOException {
    settle(socket);
    next.shutdown(socket, direction);
  }

  @Override
  public void closing(TcpSocket socket) {
    settle(socket);
    next.closing(socket);
  }

  /** A Unix socket has no reset, so it ends both ways and the next call is given the error. */
  @Override
  public void abort(TcpSocket socket) throws IOException {
    settle(socket);
    if (socket.displaced == null) {
      next.abort(socket);
      return;
    }
    socket.deferError(new SocketException("Connection reset by peer"));
    next.shutdown(socket, SHUT_WRITE);
    next.shutdown(socket, SHUT_READ);
  }

  @Override
  public void close(TcpSocket socket) throws IOException {
    try {
      next.close(socket);
    } finally {
      Redirection redirection = REDIRECTION.find(socket);
      if (redirection != null) {
        redirection.closeSpare();
      }
    }
  }

  /** The connection has gone back to TCP, and the port's later ones begin there. */
  void returned(TcpSocket socket, Opening opening) {
    portsThatNeedTcp.add(socket.peer().getPort());
    next.established(socket);
    decline(socket, opening.obstacle);
  }

  private static @Nullable Redirection tentative(TcpSocket socket) {
    Redirection known = REDIRECTION.find(socket);
    return known != null && known.isTentative() ? known : null;
  }

  private static void settle(TcpSocket socket) {
    Redirection redirection = REDIRECTION.find(socket);
    if (redirection != null) {
      redirection.settle();
    }
  }

  /** Returns false if the socket is still TCP's. */
  private boolean redirect(TcpSocket socket, ProtocolFamily family, String path) {
    try {
      FileDescriptor unix = unixSockets.connect(path);
      try {
        takePort(socket, family);
        TcpSocket displaced = unixSockets.replace(socket, unix);
        socket.displaced = displaced;
        REDIRECTION.attach(
            socket, new Redirection(this, host.kernel(), unixSockets, socket, family, displaced));
      } finally {
        unixSockets.close(unix);
      }
      note(socket, "redirected to " + path);
    } catch (IOException unusable) {
      decline(socket, Text.causeOf(unusable));
    }
    return socket.displaced != null;
  }

  private void decline(TcpSocket socket, String why) {
    int port = socket.peer().getPort();
    String path = Text.printable(String.valueOf(host.options().redirects.get(port)));
    String cause = "cannot redirect port " + port + " to " + path + ": " + why;
    note(socket, cause);
    if (warnings.add(cause)) {
      host.log().log(Log.Level.WARN, cause + "; using TCP");
    }
  }

  /** Gives the socket the local endpoint that a connect would have chosen. */
  private void takePort(TcpSocket socket, ProtocolFamily family) throws IOException {
    InetAddress peer = socket.peer().getAddress();
    InetAddress own =
        peer.isLoopbackAddress() || peer.isAnyLocalAddress()
            ? InetAddress.getByName(peer instanceof Inet4Address ? "127.0.0.1" : "::1")
            : peer;
    if (socket.local().getPort() == 0) {
      next.bind(socket, family, new InetSocketAddress(own, 0));
    } else if (socket.local().getAddress().isAnyLocalAddress()) {
      socket.setLocal(new InetSocketAddress(own, socket.local().getPort()));
    }
  }

  private void note(TcpSocket socket, String step) {
    Journal journal = host.journal();
    if (journal != null) {
      journal.pairing(socket, step);
    }
  }

  private static boolean isThisHost(InetAddress address) throws SocketException {
    return address.isLoopbackAddress()
        || address.isAnyLocalAddress()
        || NetworkInterface.getByInetAddress(address) != null;
  }
}
