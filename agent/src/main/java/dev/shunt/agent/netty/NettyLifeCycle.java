package dev.shunt.agent.netty;

import dev.shunt.agent.system.DescriptorNumbers;
import dev.shunt.core.Host;
import dev.shunt.core.Layers;
import dev.shunt.core.Router;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntJdk;
import sun.nio.ch.ShuntNettyHooks;

/** Follows each TCP socket of one copy's epoll transport from its creation to its close. */
abstract class NettyLifeCycle extends ShuntNettyHooks {

  final NettyCopy copy;
  final Host host;
  final Layers layers;
  final Router router;
  final EpollLoops loops;

  private final ThreadLocal<Boolean> asksForItself = new ThreadLocal<>();
  private static final ThreadLocal<SocketAddress> DIALLED = new ThreadLocal<>();

  NettyLifeCycle(NettyCopy copy) {
    this.copy = copy;
    this.host = copy.rewriter.host;
    this.layers = copy.rewriter.layers;
    this.router = copy.rewriter.router;
    this.loops = new EpollLoops(this);
  }

  /** Null unless the descriptor is a handled socket of Netty's. */
  final @Nullable NettySocket find(int fd) {
    TcpSocket tcp = host.sockets().get(fd);
    if (tcp == null) {
      return null;
    }
    if (tcp.real() instanceof NettySocket known) {
      return known;
    }
    return tcp.isAdopted() && copy.matches() ? claim(tcp) : null;
  }

  @Override
  public Object forward(String method, Object... arguments) throws IOException {
    return copy.natives().call(method, arguments);
  }

  @Override
  public void nativeWanted() {
    copy.rewriter.warnOfNio();
  }

  @Override
  public void askingForItself() {
    asksForItself.set(true);
  }

  @Override
  public void handingOut(Object channel) {
    if (takeOwnCall()) {
      return;
    }
    askingForItself();
    NettySocket socket = find(copy.natives().descriptorOf(channel));
    if (socket != null && !socket.tcp.isExposed()) {
      layers.expose(List.of(socket.tcp));
    }
  }

  @Override
  public int newSocketStreamFd(boolean ipv6) {
    // The transport on io_uring makes its sockets with the same method.
    boolean forEpoll = takeOwnCall();
    int fd = copy.natives().calls.newSocketStreamFd(ipv6);
    if (fd >= 0 && forEpoll && copy.matches()) {
      layers.open(newSocket(DescriptorNumbers.standIn(fd)));
    }
    return fd;
  }

  @Override
  public int bind(int fd, boolean ipv6, byte[] address, int scope, int port) throws IOException {
    NettySocket socket = find(fd);
    if (socket == null) {
      return (Integer) forward("bind", fd, ipv6, address, scope, port);
    }
    try {
      layers.top().bind(socket.tcp, familyOf(ipv6), NettyAddresses.of(address, scope, port));
      return 0;
    } catch (Errno failed) {
      return failed.result;
    }
  }

  @Override
  public int listen(int fd, int backlog) throws IOException {
    NettySocket socket = find(fd);
    if (socket == null) {
      return (Integer) forward("listen", fd, backlog);
    }
    try {
      layers.top().listen(socket.tcp, backlog);
      return 0;
    } catch (Errno failed) {
      return failed.result;
    }
  }

  @Override
  public int accept(int fd, byte[] packedPeer) throws IOException {
    NettySocket listener = find(fd);
    if (listener == null) {
      return copy.natives().calls.accept(fd, packedPeer);
    }
    FileDescriptor accepted = new FileDescriptor();
    InetSocketAddress[] peer = new InetSocketAddress[1];
    synchronized (listener) {
      try {
        listener.acceptedPeer = packedPeer;
        if (layers.top().accept(listener.tcp, accepted, peer) < 0) {
          return -Errno.AGAIN;
        }
      } catch (Errno failed) {
        return failed.result;
      }
    }
    if (host.options().handles(listener.tcp.local().getPort(), peer[0].getPort())) {
      layers.openAccepted(newSocket(accepted), peer[0]);
    }
    return DescriptorNumbers.of(accepted);
  }

  @Override
  public void dialling(SocketAddress peer) {
    DIALLED.set(peer);
  }

  @Override
  public int connect(int fd, boolean ipv6, byte[] address, int scope, int port) throws IOException {
    NettySocket socket = find(fd);
    try {
      // Connecting again only fails, and must not change the socket's peer.
      if (socket == null || socket.tcp.isEstablished() || !layers.keepsHandling(socket.tcp, port)) {
        return copy.natives().calls.connect(fd, ipv6, address, scope, port);
      }
      InetSocketAddress peer = NettyAddresses.of(address, scope, port);
      if (DIALLED.get() instanceof InetSocketAddress named && named.equals(peer)) {
        peer = named;
      }
      return layers.connect(socket.tcp, familyOf(ipv6), peer) > 0 ? 0 : -Errno.IN_PROGRESS;
    } catch (Errno failed) {
      return failed.result;
    } finally {
      loops.review(socket);
    }
  }

  @Override
  public int finishConnect(int fd) throws IOException {
    NettySocket socket = find(fd);
    if (socket == null) {
      return copy.natives().calls.finishConnect(fd);
    }
    try {
      return layers.finishConnect(socket.tcp) ? 0 : -Errno.IN_PROGRESS;
    } catch (Errno failed) {
      return failed.result;
    } finally {
      loops.review(socket);
    }
  }

  /**
   * The layers know no connect that carries bytes, and the kernel too may decline to make one. It
   * saves a round trip only to another host, so such a socket is let go unless a layer needs it.
   */
  @Override
  public boolean declinesFastOpen(int fd, byte[] address) throws IOException {
    NettySocket socket = find(fd);
    if (socket == null) {
      return false;
    }
    if (socket.tcp.isEstablished()
        || !layers.allowsShortcuts()
        || !host.options().redirects.isEmpty()
        || NettyAddresses.of(address, 0, 0).getAddress().isLoopbackAddress()) {
      return true;
    }
    host.sockets().remove(socket.tcp);
    loops.review(socket);
    return false;
  }

  @Override
  public byte @Nullable [] address(int fd, boolean local) throws IOException {
    NettySocket socket = find(fd);
    if (socket != null && socket.tcp.displaced != null) {
      return NettyAddresses.packed(local ? socket.tcp.local() : socket.tcp.peer());
    }
    NativeCalls calls = copy.natives().calls;
    return local ? calls.localAddress(fd) : calls.remoteAddress(fd);
  }

  @Override
  public void setTcpNoDelay(int fd, int value) throws IOException {
    NettySocket socket = find(fd);
    if (socket == null) {
      forward("setTcpNoDelay", fd, value);
    } else {
      layers
          .top()
          .setOption(
              socket.tcp, ShuntJdk.anyFamily(), StandardSocketOptions.TCP_NODELAY, value != 0);
    }
  }

  @Override
  public int isTcpNoDelay(int fd) throws IOException {
    NettySocket socket = find(fd);
    if (socket == null) {
      return (Integer) forward("isTcpNoDelay", fd);
    }
    return (Boolean)
            layers
                .top()
                .getOption(socket.tcp, ShuntJdk.anyFamily(), StandardSocketOptions.TCP_NODELAY)
        ? 1
        : 0;
  }

  /** A trace needs it to explain a reset. */
  @Override
  public void setSoLinger(int fd, int seconds) throws IOException {
    NettySocket socket = find(fd);
    if (socket == null) {
      forward("setSoLinger", fd, seconds);
    } else {
      layers
          .top()
          .setOption(socket.tcp, ShuntJdk.anyFamily(), StandardSocketOptions.SO_LINGER, seconds);
    }
  }

  @Override
  public int shutdown(int fd, boolean input, boolean output) throws IOException {
    NettySocket socket = find(fd);
    if (socket == null || (!input && !output)) {
      return copy.natives().calls.shutdown(fd, input, output);
    }
    try {
      // In this order, as ending the output may end the connection.
      if (input) {
        layers.top().shutdown(socket.tcp, SocketCalls.SHUT_READ);
      }
      if (output) {
        socket.outputShut = true;
        layers.top().shutdown(socket.tcp, SocketCalls.SHUT_WRITE);
      }
      return 0;
    } catch (Errno failed) {
      return failed.result;
    } finally {
      loops.review(socket);
    }
  }

  @Override
  public int close(int fd) throws IOException {
    NettySocket socket = find(fd);
    // Netty 4.1 may close a descriptor without deleting it from its loop.
    loops.forget(fd);
    if (socket == null) {
      return copy.natives().calls.close(fd);
    }
    synchronized (socket) {
      try {
        socket.closed = true;
        layers.top().close(socket.tcp);
        return 0;
      } catch (Errno failed) {
        return failed.result;
      }
    }
  }

  private boolean takeOwnCall() {
    boolean own = Objects.equals(asksForItself.get(), true);
    asksForItself.set(false);
    return own;
  }

  private TcpSocket newSocket(FileDescriptor fd) {
    return new NettySocket(fd, copy.natives(), host.memory()).tcp;
  }

  private NettySocket claim(TcpSocket tcp) {
    synchronized (tcp) {
      if (tcp.real() instanceof NettySocket known) {
        return known;
      }
      NettySocket socket = new NettySocket(tcp, copy.natives());
      tcp.claim(socket);
      return socket;
    }
  }

  private static ProtocolFamily familyOf(boolean ipv6) {
    return ipv6 ? StandardProtocolFamily.INET6 : StandardProtocolFamily.INET;
  }
}
