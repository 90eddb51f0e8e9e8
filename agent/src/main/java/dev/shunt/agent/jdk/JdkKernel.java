package dev.shunt.agent.jdk;

import dev.shunt.agent.system.DescriptorNumbers;
import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Kernel;
import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketTable;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Memory;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntJdk;

/**
 * Makes each call as the socket's front end would, and through the JDK those that only layers need.
 */
public final class JdkKernel implements Kernel, Buffers.VectorCall {
  private static final long NANOS_PER_MILLI = 1_000_000;

  // Linux's numbers. An accepted socket keeps its handshake's hop count as its multicast one.
  private static final int IP = 0;
  private static final int IP_TTL = 2;
  private static final int IP_MULTICAST_TTL = 33;
  private static final int IPV6 = 41;
  private static final int IPV6_UNICAST_HOPS = 16;
  private static final int IPV6_MULTICAST_HOPS = 18;

  private final ShuntJdk jdk = new ShuntJdk();
  private final SocketTable sockets;
  private final Memory memory;

  public JdkKernel(SocketTable sockets, Memory memory) {
    this.memory = memory;
    this.sockets = sockets;
  }

  @Override
  public void opened(TcpSocket socket) {}

  @Override
  public void bind(TcpSocket socket, ProtocolFamily family, InetSocketAddress address)
      throws IOException {
    socket.real().bind(family, address);
    socket.setLocal(jdk.localAddress(socket.descriptor));
  }

  @Override
  public void listen(TcpSocket socket, int backlog) throws IOException {
    socket.real().listen(backlog);
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    return socket.real().connect(family, peer);
  }

  @Override
  public boolean finishConnect(TcpSocket socket) throws IOException {
    if (socket.isAsynchronous()) {
      jdk.checkConnect(socket.number);
      return true;
    }
    return socket.real().finishConnect();
  }

  @Override
  public int accept(TcpSocket listener, FileDescriptor accepted, InetSocketAddress[] peer)
      throws IOException {
    return listener.real().accept(accepted, peer);
  }

  @Override
  public void established(TcpSocket socket) {}

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    long count =
        length <= into.contiguousAt(offset)
            ? socket.real().read(into.addressInPiece(offset), (int) length)
            : into.callOnRange(this, socket, offset, length);
    if (count == END_OF_STREAM && hasSwallowedReset(socket)) {
      throw failure(socket, Failure.RESET);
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
      socket.real().write(socket.input.addressAt(0), 0);
      return false;
    } catch (IOException brokenPipe) {
      return !Objects.equals(brokenPipe.getMessage(), swallowed.getMessage());
    }
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    socket.throwDeferredError();
    return length <= from.contiguousAt(offset)
        ? socket.real().write(from.addressInPiece(offset), (int) length)
        : from.callOnRange(this, socket, offset, length);
  }

  @Override
  public long call(TcpSocket socket, Buffers buffers, long vector, int pieces) throws IOException {
    return buffers == socket.input
        ? socket.real().readv(vector, pieces)
        : socket.real().writev(vector, pieces);
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    socket.throwDeferredError();
    return file.sendTo(socket, position, length);
  }

  @Override
  public boolean plaintext(TcpSocket socket, boolean sent, byte[] bytes) {
    return true;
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
    socket.real().shutdown(direction);
  }

  @Override
  public void exposing(List<TcpSocket> exposed) {}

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
    socket.real().close();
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
  public boolean hasInputEnded(TcpSocket socket) throws IOException {
    return jdk.poll(socket.descriptor, POLL_PEER_END, 0) != 0;
  }

  @Override
  public boolean isWritable(TcpSocket socket) throws IOException {
    return jdk.poll(socket.descriptor, POLL_OUT, 0) == POLL_OUT;
  }

  @Override
  public int timeToLive(TcpSocket socket) throws IOException {
    return isOnIpv6(socket)
        ? ShuntJdk.intOption(socket.descriptor, IPV6, IPV6_UNICAST_HOPS)
        : ShuntJdk.intOption(socket.descriptor, IP, IP_TTL);
  }

  @Override
  public void setTimeToLive(TcpSocket socket, int hops) throws IOException {
    if (isOnIpv6(socket)) {
      ShuntJdk.setIntOption(socket.descriptor, IPV6, IPV6_UNICAST_HOPS, hops);
    } else {
      ShuntJdk.setIntOption(socket.descriptor, IP, IP_TTL, hops);
    }
    if (socket.peer().getAddress().isAnyLocalAddress()) {
      try {
        // On an IPv6 socket, Netty dials ::1 for the wildcard of IPv4.
        ShuntJdk.setIntOption(socket.descriptor, IPV6, IPV6_UNICAST_HOPS, hops);
      } catch (IOException onIpv4) {
        // The first option has done it.
      }
    }
  }

  @Override
  public int timeToLiveOfHandshake(TcpSocket socket) throws IOException {
    return isOnIpv6(socket)
        ? ShuntJdk.intOption(socket.descriptor, IPV6, IPV6_MULTICAST_HOPS)
        : ShuntJdk.intOption(socket.descriptor, IP, IP_MULTICAST_TTL);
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
  public InetSocketAddress localAddress(TcpSocket socket) throws IOException {
    return socket.displaced != null ? socket.local() : jdk.localAddress(socket.descriptor);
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
  public IOException failure(TcpSocket socket, Failure cause) throws IOException {
    return socket.real().failure(cause);
  }

  @Override
  public TcpSocket duplicate(TcpSocket socket) throws IOException {
    return JdkSocket.on(DescriptorNumbers.standIn(ShuntJdk.duplicate(socket.number)), memory);
  }

  /** The peer decides, since an IPv6 socket also speaks IPv4. */
  private static boolean isOnIpv6(TcpSocket socket) {
    return socket.peer().getAddress() instanceof Inet6Address;
  }
}
