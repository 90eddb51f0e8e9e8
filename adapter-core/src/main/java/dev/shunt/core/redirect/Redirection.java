package dev.shunt.core.redirect;

import dev.shunt.core.Buffers;
import dev.shunt.core.Kernel;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import org.jspecify.annotations.Nullable;

/**
 * One connection on a Unix socket. It is <em>tentative</em> until the application has sent or seen
 * a byte, and can go back to TCP until then. Nothing under the monitor waits for the peer.
 */
final class Redirection {
  private final RedirectLayer layer;
  private final Kernel kernel;
  private final UnixSockets unixSockets;
  private final TcpSocket socket;
  private final ProtocolFamily family;
  private volatile boolean tentative = true;

  /** The socket that is not under the application's descriptor: TCP's, or else the Unix one. */
  private TcpSocket spare;

  Redirection(
      RedirectLayer layer,
      Kernel kernel,
      UnixSockets unixSockets,
      TcpSocket socket,
      ProtocolFamily family,
      TcpSocket displaced) {
    this.layer = layer;
    this.kernel = kernel;
    this.unixSockets = unixSockets;
    this.socket = socket;
    this.family = family;
    this.spare = displaced;
  }

  boolean isTentative() {
    return tentative;
  }

  synchronized void settle() {
    tentative = false;
  }

  synchronized void beforeWrite(Buffers from, long offset, long length) throws IOException {
    if (tentative && length > 0) {
      decide(Opening.ofClient(from, offset, length));
    }
  }

  /** Never waits. A result of "would block" also means that the caller must look again. */
  synchronized long readFirst(Buffers into, long offset, long length) throws IOException {
    if (!tentative || !kernel.isReadable(socket)) {
      return SocketCalls.WOULD_BLOCK;
    }
    long count = kernel.read(socket, into, offset, length);
    Opening opening =
        count > 0 ? Opening.ofServer(into, offset, count, count + kernel.available(socket)) : null;
    decide(opening);
    return opening == null ? socket.received.count(count) : SocketCalls.WOULD_BLOCK;
  }

  synchronized void setBlocking(SocketCalls below, boolean blocking) throws IOException {
    below.setBlocking(socket, blocking);
  }

  synchronized void setOption(ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    kernel.setOption(onTcp(), family, option, value);
  }

  synchronized Object getOption(ProtocolFamily family, SocketOption<?> option) throws IOException {
    return kernel.getOption(onTcp(), family, option);
  }

  synchronized void closeSpare() throws IOException {
    kernel.close(spare);
  }

  private TcpSocket onTcp() {
    return socket.displaced == null ? socket : spare;
  }

  private void decide(@Nullable Opening opening) throws IOException {
    if (opening != null) {
      returnToTcp();
      layer.returned(socket, opening);
    }
    tentative = false;
  }

  /** The connect is only begun. The application's call waits for it, or meets its error. */
  private void returnToTcp() throws IOException {
    TcpSocket displaced = spare;
    boolean blocking = socket.isBlocking();
    spare = unixSockets.replace(socket, displaced.descriptor);
    socket.displaced = null;
    try {
      kernel.close(displaced);
      kernel.setBlocking(socket, false);
      kernel.connect(socket, family, socket.peer());
    } finally {
      kernel.setBlocking(socket, blocking);
      // An asynchronous channel may still wait on it, and wakes only if it stays open.
      kernel.shutdown(spare, SocketCalls.SHUT_READ);
      kernel.shutdown(spare, SocketCalls.SHUT_WRITE);
    }
  }
}
