package dev.shunt.agent.jdk;

import dev.shunt.core.Host;
import dev.shunt.core.Layers;
import dev.shunt.core.Router;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.util.ArrayList;
import java.util.List;
import sun.nio.ch.ShuntJdk;

/**
 * Classifies descriptors, and follows each TCP socket from its creation to its close. A call on one
 * goes down the layers, and any other to the JDK, untouched.
 */
public abstract class JdkLifeCycle extends ShuntJdk {
  final Host host;
  final Descriptors descriptors;

  final Layers layers;
  final Router router;

  private volatile boolean allExposed;

  JdkLifeCycle(Host host, Layers layers) {
    this.host = host;
    this.descriptors = new Descriptors(host.sockets());
    this.layers = layers;
    this.router = new Router(layers);
  }

  @Override
  public void closing(FileDescriptor fd) {
    TcpSocket socket = descriptors.find(fd);
    if (socket != null) {
      layers.top().closing(socket);
    }
  }

  @Override
  public void created(FileDescriptor fd) {
    TcpSocket socket = socketOn(fd);
    layers.open(socket);
    exposeIfAllAre(socket);
  }

  @Override
  public void exposing(FileDescriptor fd) {
    TcpSocket socket = descriptors.find(fd);
    if (socket != null && !socket.isExposed()) {
      layers.expose(List.of(socket));
    }
  }

  @Override
  public void exposingAll() {
    allExposed = true;
    List<TcpSocket> ofTheJdk = new ArrayList<>();
    for (TcpSocket socket : host.sockets().snapshot()) {
      if (socket.real() instanceof JdkSocket && !socket.isExposed()) {
        ofTheJdk.add(socket);
      }
    }
    layers.expose(ofTheJdk);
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
      layers.top().bind(socket, family, new InetSocketAddress(address, port));
    }
  }

  @Override
  public void listen(FileDescriptor fd, int backlog) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null) {
      super.listen(fd, backlog);
    } else {
      layers.top().listen(socket, backlog);
    }
  }

  @Override
  public int connect(ProtocolFamily family, FileDescriptor fd, InetAddress address, int port)
      throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket != null && layers.keepsHandling(socket, port)
        ? layers.connect(socket, family, new InetSocketAddress(address, port))
        : super.connect(family, fd, address, port);
  }

  @Override
  public boolean pollConnectNow(FileDescriptor fd) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null ? super.pollConnectNow(fd) : layers.finishConnect(socket);
  }

  @Override
  public void checkConnect(int fd) throws IOException {
    TcpSocket socket = host.sockets().get(fd);
    if (socket == null) {
      super.checkConnect(fd);
    } else {
      layers.finishConnect(socket);
    }
  }

  @Override
  public int accept(FileDescriptor fd, FileDescriptor accepted, InetSocketAddress[] peer)
      throws IOException {
    TcpSocket listener = descriptors.find(fd);
    if (listener == null) {
      return super.accept(fd, accepted, peer);
    }
    int result = layers.top().accept(listener, accepted, peer);
    if (result > 0 && host.options().handles(listener.local().getPort(), peer[0].getPort())) {
      TcpSocket socket = socketOn(accepted);
      layers.openAccepted(socket, peer[0]);
      exposeIfAllAre(socket);
    }
    return result;
  }

  /** The JDK asks just after the agent has, and each answer takes two system calls. */
  @Override
  public InetSocketAddress localAddress(FileDescriptor fd) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket != null
            && (socket.displaced != null || (socket.isEstablished() && !socket.isAdopted()))
        ? socket.local()
        : super.localAddress(fd);
  }

  @Override
  public void configureBlocking(FileDescriptor fd, boolean blocking) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null) {
      super.configureBlocking(fd, blocking);
    } else {
      layers.top().setBlocking(socket, blocking);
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
      layers.top().setOption(socket, family, option, value);
    }
  }

  @Override
  public Object getOption(FileDescriptor fd, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null
        ? super.getOption(fd, family, option)
        : layers.top().getOption(socket, family, option);
  }

  @Override
  public void shutdown(FileDescriptor fd, int direction) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null) {
      super.shutdown(fd, direction);
    } else {
      layers.top().shutdown(socket, direction);
    }
  }

  @Override
  public void close(FileDescriptor fd) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null) {
      super.close(fd);
    } else {
      layers.top().close(socket);
    }
  }

  /** Comes after the socket is in the table, so that it is exposed here or with all the others. */
  private void exposeIfAllAre(TcpSocket socket) {
    if (allExposed) {
      exposing(socket.descriptor);
    }
  }

  private TcpSocket socketOn(FileDescriptor fd) {
    return JdkSocket.on(fd, host.memory());
  }
}
