package dev.shunt.core.redirect;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.Layer;
import dev.shunt.core.Log;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.Text;
import dev.shunt.core.UnixSockets;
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

/**
 * Connects to a Unix socket in place of a port of this host. The TCP socket stays open beside it,
 * bound but never connected, to hold the application's options and its port. Reads, writes and
 * selects need nothing from this layer.
 */
public final class RedirectLayer extends Layer {
  private final Host host;
  private final UnixSockets unixSockets;
  private final Set<Integer> warnedPorts = ConcurrentHashMap.newKeySet();

  public RedirectLayer(SocketCalls next, Host host, UnixSockets unixSockets) {
    super(next);
    this.host = host;
    this.unixSockets = unixSockets;
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    String path = host.options().redirects.get(peer.getPort());
    if (path == null || !isThisHost(peer.getAddress()) || !redirect(socket, family, path)) {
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
  public void setOption(
      TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    TcpSocket displaced = socket.displaced;
    if (displaced != null) {
      host.kernel().setOption(displaced, family, option, value);
    } else {
      next.setOption(socket, family, option, value);
    }
  }

  @Override
  public Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    TcpSocket displaced = socket.displaced;
    return displaced != null
        ? host.kernel().getOption(displaced, family, option)
        : next.getOption(socket, family, option);
  }

  /** A Unix socket has no reset, so it ends both ways and the next call is given the error. */
  @Override
  public void abort(TcpSocket socket) throws IOException {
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
    TcpSocket displaced = socket.displaced;
    try {
      next.close(socket);
    } finally {
      if (displaced != null) {
        host.kernel().close(displaced);
      }
    }
  }

  /** Returns false if the socket is still TCP's. */
  private boolean redirect(TcpSocket socket, ProtocolFamily family, String path) {
    try {
      FileDescriptor unix = unixSockets.connect(path);
      try {
        takePort(socket, family);
        socket.displaced = unixSockets.replace(socket, unix);
      } finally {
        unixSockets.close(unix);
      }
      note(socket, "redirected to " + path);
    } catch (IOException unusable) {
      int port = socket.peer().getPort();
      String cause =
          "cannot redirect port "
              + port
              + " to "
              + Text.printable(path)
              + ": "
              + Text.causeOf(unusable);
      note(socket, cause);
      if (warnedPorts.add(port)) {
        host.log().log(Log.Level.WARN, cause + "; using TCP");
      }
    }
    return socket.displaced != null;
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
