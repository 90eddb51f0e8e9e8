package dev.shunt.agent;

import dev.shunt.core.Host;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import sun.nio.ch.ShuntHooks;

/**
 * Classifies descriptors, and follows each TCP socket from its creation to its close. A call on one
 * goes down the layers, and any other to the JDK, untouched.
 */
abstract class LifeCycleHooks extends ShuntHooks {
  final Host host;
  final Descriptors descriptors;

  /** The top layer. It changes when tracing is attached. */
  volatile SocketCalls calls;

  /** No other layer lies above the lowest, so a call to which it has given a pass may skip it. */
  volatile boolean honoursPasses;

  LifeCycleHooks(Host host, Descriptors descriptors, SocketCalls calls) {
    this.host = host;
    this.descriptors = descriptors;
    this.calls = calls;
  }

  @Override
  public void closing(FileDescriptor fd) {
    TcpSocket socket = descriptors.find(fd);
    if (socket != null) {
      calls.closing(socket);
    }
  }

  @Override
  public void created(FileDescriptor fd) {
    open(socketOn(fd));
  }

  @Override
  public void channelConfigured(FileDescriptor fd, boolean blocking) {
    TcpSocket socket = descriptors.find(fd);
    if (socket != null) {
      socket.setNonBlockingChannel(!blocking);
    }
  }

  @Override
  public void madeAsynchronous(FileDescriptor fd) {
    TcpSocket socket = descriptors.find(fd);
    if (socket != null) {
      socket.markAsynchronous();
    }
  }

  @Override
  public void bind(ProtocolFamily family, FileDescriptor fd, InetAddress address, int port)
      throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null) {
      super.bind(family, fd, address, port);
    } else {
      calls.bind(socket, family, new InetSocketAddress(address, port));
    }
  }

  @Override
  public void listen(FileDescriptor fd, int backlog) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null) {
      super.listen(fd, backlog);
    } else {
      calls.listen(socket, backlog);
    }
  }

  @Override
  public int connect(ProtocolFamily family, FileDescriptor fd, InetAddress address, int port)
      throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket != null && !host.options().handles(socket.local().getPort(), port)) {
      host.sockets().remove(socket);
      socket = null;
    }
    if (socket == null) {
      return super.connect(family, fd, address, port);
    }
    socket.setPeer(new InetSocketAddress(address, port));
    int result = calls.connect(socket, family, socket.peer());
    if (result > 0) {
      establish(socket);
    }
    return result;
  }

  @Override
  public boolean pollConnectNow(FileDescriptor fd) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null ? super.pollConnectNow(fd) : finishConnect(socket);
  }

  @Override
  public void checkConnect(int fd) throws IOException {
    TcpSocket socket = host.sockets().get(fd);
    if (socket == null) {
      super.checkConnect(fd);
    } else {
      finishConnect(socket);
    }
  }

  @Override
  public int accept(FileDescriptor fd, FileDescriptor accepted, InetSocketAddress[] peer)
      throws IOException {
    TcpSocket listener = descriptors.find(fd);
    if (listener == null) {
      return super.accept(fd, accepted, peer);
    }
    int result = calls.accept(listener, accepted, peer);
    if (result > 0 && host.options().handles(listener.local().getPort(), peer[0].getPort())) {
      TcpSocket socket = socketOn(accepted);
      socket.setPeer(peer[0]);
      open(socket);
      establish(socket);
    }
    return result;
  }

  /** The JDK asks just after {@link #establish} has, and each answer takes two system calls. */
  @Override
  public InetSocketAddress localAddress(FileDescriptor fd) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket != null && socket.isEstablished() && !socket.isAdopted()
        ? socket.local()
        : super.localAddress(fd);
  }

  @Override
  public void configureBlocking(FileDescriptor fd, boolean blocking) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null) {
      super.configureBlocking(fd, blocking);
    } else {
      calls.setBlocking(socket, blocking);
    }
  }

  @Override
  public void setOption(
      FileDescriptor fd, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null) {
      super.setOption(fd, family, option, value);
    } else {
      calls.setOption(socket, family, option, value);
    }
  }

  @Override
  public Object getOption(FileDescriptor fd, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null
        ? super.getOption(fd, family, option)
        : calls.getOption(socket, family, option);
  }

  @Override
  public void shutdown(FileDescriptor fd, int direction) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null) {
      super.shutdown(fd, direction);
    } else {
      calls.shutdown(socket, direction);
    }
  }

  @Override
  public void close(FileDescriptor fd) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null) {
      super.close(fd);
    } else {
      calls.close(socket);
    }
  }

  private TcpSocket socketOn(FileDescriptor fd) {
    return new TcpSocket(fd, Descriptors.numberOf(fd), host.memory());
  }

  private void open(TcpSocket socket) {
    calls.opened(socket);
    host.sockets().add(socket);
  }

  private boolean finishConnect(TcpSocket socket) throws IOException {
    boolean connected = calls.finishConnect(socket);
    if (connected && !socket.isEstablished()) {
      establish(socket);
    }
    return connected;
  }

  private void establish(TcpSocket socket) {
    try {
      socket.setLocal(super.localAddress(socket.descriptor));
    } catch (IOException closedMeanwhile) {
      // The JDK asks next, and deals with it.
      return;
    }
    socket.markEstablished();
    calls.established(socket);
  }
}
