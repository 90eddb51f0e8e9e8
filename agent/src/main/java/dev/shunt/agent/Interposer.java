package dev.shunt.agent;

import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.ReadyKeys;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntJdk;

/**
 * Classifies descriptors. A call on a TCP socket that it saw being created goes down the layers,
 * and any other to the JDK, untouched.
 */
final class Interposer extends ShuntJdk {
  private final Host host;
  private final Descriptors descriptors;
  private final Selections selections = new Selections();

  /** The top layer. It changes when tracing is attached. */
  volatile SocketCalls calls;

  Interposer(Host host, Descriptors descriptors, SocketCalls calls) {
    this.host = host;
    this.descriptors = descriptors;
    this.calls = calls;
  }

  @Override
  public int read(FileDescriptor fd, long address, int length) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null || length == 0
        ? super.read(fd, address, length)
        : (int) calls.read(socket, socket.input.wrap(address, length), 0, length);
  }

  @Override
  public long readv(FileDescriptor fd, long vector, int pieces) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null || pieces == 0
        ? super.readv(fd, vector, pieces)
        : calls.read(socket, socket.input.wrapVector(vector, pieces), 0, socket.input.length());
  }

  @Override
  public int write(FileDescriptor fd, long address, int length) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null || length == 0
        ? super.write(fd, address, length)
        : (int) calls.write(socket, socket.output.wrap(address, length), 0, length);
  }

  @Override
  public long writev(FileDescriptor fd, long vector, int pieces) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null || pieces == 0
        ? super.writev(fd, vector, pieces)
        : calls.write(socket, socket.output.wrapVector(vector, pieces), 0, socket.output.length());
  }

  @Override
  public long transferTo(
      Object sender,
      FileDescriptor file,
      long position,
      long length,
      FileDescriptor target,
      boolean append)
      throws IOException {
    TcpSocket socket = descriptors.find(target);
    if (socket == null) {
      return super.transferTo(sender, file, position, length, target, append);
    }
    FileSource source =
        new FileSource() {
          @Override
          public long sendTo(TcpSocket to, long from, long count) throws IOException {
            return Interposer.super.transferTo(sender, file, from, count, to.descriptor, append);
          }

          @Override
          public int read(long from, long address, int count) throws IOException {
            return readFile(file, from, address, count);
          }
        };
    return calls.transfer(socket, source, position, length);
  }

  @Override
  public int sendOob(FileDescriptor fd, byte value) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null ? super.sendOob(fd, value) : calls.sendUrgent(socket, value);
  }

  @Override
  public int available(FileDescriptor fd) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null ? super.available(fd) : calls.available(socket);
  }

  /** The JDK's two {@code park} methods ignore the result. */
  @Override
  public int poll(FileDescriptor fd, int events, long millis) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null || millis == 0) {
      return super.poll(fd, events, millis);
    }
    calls.await(socket, events, millis < 0 ? 0 : TimeUnit.MILLISECONDS.toNanos(millis), null);
    return events;
  }

  @Override
  public void pollVirtual(int fd, int event, long nanos, BooleanSupplier stillOpen)
      throws IOException {
    TcpSocket socket = host.sockets().get(fd);
    if (socket == null) {
      super.pollVirtual(fd, event, nanos, stillOpen);
    } else {
      calls.await(socket, event, Math.max(0, nanos), stillOpen);
    }
  }

  @Override
  public void polling(int fd, int events) {
    TcpSocket socket = host.sockets().get(fd);
    if (socket != null) {
      calls.awaitAsynchronously(socket, events);
    }
  }

  @Override
  public int select(Selector selector, @Nullable Consumer<SelectionKey> action, long timeoutMillis)
      throws IOException {
    Selection selection = selections.of(selector);
    ReadyKeys ready = selection.ready();
    try {
      calls.select(selection, timeoutMillis);
      int updated = 0;
      for (int i = 0; i < ready.size(); i++) {
        updated += deliver(selector, ready.key(i), ready.events(i), action);
      }
      return updated;
    } finally {
      ready.clear();
    }
  }

  @Override
  public boolean takeEvent(
      @Nullable Consumer<SelectionKey> action, SelectionKey key, int pollBits) {
    if (action instanceof ReadyKeys ready) {
      ready.add(key, host.socketOf(key), pollBits);
      return true;
    }
    return false;
  }

  @Override
  public boolean takeWakeup(Selector selector) {
    return selector.isOpen() && !calls.wakeUp(selections.of(selector));
  }

  @Override
  public void keyChanged(SelectionKey key) {
    calls.keyChanged(selections.of(key.selector()), key, host.socketOf(key));
  }

  @Override
  public void closing(Selector selector) {
    calls.wakeUp(selections.of(selector));
    selections.remove(selector);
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
