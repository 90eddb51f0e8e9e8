package dev.shunt.agent;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Kernel;
import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketTable;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntJdk;

/** Makes each call as the JDK, or Netty, would have made it. */
final class JdkKernel implements Kernel, Buffers.VectorCall {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private final ShuntJdk jdk = new ShuntJdk();
  private final SocketTable sockets;

  JdkKernel(SocketTable sockets) {
    this.sockets = sockets;
  }

  @Override
  public void opened(TcpSocket socket) {}

  @Override
  public void bind(TcpSocket socket, ProtocolFamily family, InetSocketAddress address)
      throws IOException {
    systemOf(socket).bind(family, socket.descriptor, address.getAddress(), address.getPort());
    socket.setLocal(jdk.localAddress(socket.descriptor));
  }

  @Override
  public void listen(TcpSocket socket, int backlog) throws IOException {
    systemOf(socket).listen(socket.descriptor, backlog);
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    return systemOf(socket).connect(family, socket.descriptor, peer.getAddress(), peer.getPort());
  }

  @Override
  public boolean finishConnect(TcpSocket socket) throws IOException {
    if (socket.isAsynchronous()) {
      jdk.checkConnect(socket.number);
      return true;
    }
    return systemOf(socket).pollConnectNow(socket.descriptor);
  }

  @Override
  public int accept(TcpSocket listener, FileDescriptor accepted, InetSocketAddress[] peer)
      throws IOException {
    return systemOf(listener).accept(listener.descriptor, accepted, peer);
  }

  @Override
  public void established(TcpSocket socket) {}

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    long count =
        length <= into.contiguousAt(offset)
            ? systemOf(socket).read(socket.descriptor, into.addressInPiece(offset), (int) length)
            : into.callOnRange(this, socket, offset, length);
    if (count == END_OF_STREAM && hasSwallowedReset(socket)) {
      throw connectionReset(socket);
    }
    return count;
  }

  /**
   * The kernel reports a reset once, and a broken pipe ever after. The JDK tells them apart only by
   * a message that may be translated, so an empty write shows what a broken pipe is called.
   */
  private boolean hasSwallowedReset(TcpSocket socket) {
    IOException swallowed = socket.deferredError();
    if (swallowed == null) {
      return false;
    }
    try {
      systemOf(socket).write(socket.descriptor, socket.input.addressAt(0), 0);
      return false;
    } catch (IOException brokenPipe) {
      return !Objects.equals(brokenPipe.getMessage(), swallowed.getMessage());
    }
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    socket.throwDeferredError();
    return length <= from.contiguousAt(offset)
        ? systemOf(socket).write(socket.descriptor, from.addressInPiece(offset), (int) length)
        : from.callOnRange(this, socket, offset, length);
  }

  @Override
  public long call(TcpSocket socket, Buffers buffers, long vector, int pieces) throws IOException {
    return buffers == socket.input
        ? jdk.readv(socket.descriptor, vector, pieces)
        : systemOf(socket).writev(socket.descriptor, vector, pieces);
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    socket.throwDeferredError();
    return file.sendTo(socket, position, length);
  }

  @Override
  public int sendUrgent(TcpSocket socket, byte value) throws IOException {
    return jdk.sendOob(socket.descriptor, value);
  }

  @Override
  public int available(TcpSocket socket) throws IOException {
    return jdk.available(socket.descriptor);
  }

  @Override
  public void await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    if (stillOpen != null) {
      jdk.pollVirtual(socket.number, event, nanos, stillOpen);
    } else {
      jdk.poll(socket.descriptor, event, nanos == 0 ? -1 : (nanos - 1) / NANOS_PER_MILLI + 1);
    }
  }

  @Override
  public void awaitAsynchronously(TcpSocket socket, int events) {}

  @Override
  public void setBlocking(TcpSocket socket, boolean blocking) throws IOException {
    // The JDK makes every accepted socket blocking, as it already is on Linux.
    if (blocking != socket.isBlocking() || socket.isAdopted()) {
      jdk.configureBlocking(socket.descriptor, blocking);
      socket.setBlocking(blocking);
    }
  }

  @Override
  public void setOption(
      TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    jdk.setOption(socket.descriptor, family, option, value);
  }

  @Override
  public Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    return jdk.getOption(socket.descriptor, family, option);
  }

  @Override
  public ProtocolFamily anyFamily() {
    return ShuntJdk.anyFamily();
  }

  @Override
  public void shutdown(TcpSocket socket, int direction) throws IOException {
    systemOf(socket).shutdown(socket.descriptor, direction);
  }

  @Override
  public void abort(TcpSocket socket) throws IOException {
    ShuntJdk.disconnect(socket.descriptor);
  }

  @Override
  public void closing(TcpSocket socket) {}

  @Override
  public void close(TcpSocket socket) throws IOException {
    // Not earlier, so that an exit during the layers' work still finds it.
    sockets.remove(socket);
    systemOf(socket).close(socket.descriptor);
  }

  @Override
  public void keyChanged(Registration key) {}

  @Override
  public void select(Selection selection, long timeoutMillis) throws IOException {
    selection.poll(timeoutMillis);
  }

  @Override
  public boolean wakeUp(Selection selection) {
    return true;
  }

  @Override
  public void exiting() {}

  @Override
  public boolean isReadable(TcpSocket socket) throws IOException {
    return jdk.poll(socket.descriptor, POLL_IN, 0) != 0;
  }

  @Override
  public boolean isConnected(TcpSocket socket) {
    try {
      ShuntJdk.remoteAddress(socket.descriptor);
      return true;
    } catch (IOException notConnected) {
      return false;
    }
  }

  @Override
  public void learnEndpoints(TcpSocket socket) throws IOException {
    if (socket.displaced != null) {
      return;
    }
    socket.setLocal(jdk.localAddress(socket.descriptor));
    if (socket.peer().getAddress().isAnyLocalAddress()) {
      // Netty leaves it to the kernel to say what a connect to the wildcard means.
      socket.setPeer(ShuntJdk.remoteAddress(socket.descriptor));
    }
  }

  @Override
  public IOException connectionReset(TcpSocket socket) throws IOException {
    return systemOf(socket).connectionReset();
  }

  private ShuntJdk systemOf(TcpSocket socket) {
    return socket.kernelState instanceof ShuntJdk own ? own : jdk;
  }
}
