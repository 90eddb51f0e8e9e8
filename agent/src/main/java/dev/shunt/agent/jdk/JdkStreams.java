package dev.shunt.agent.jdk;

import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Layers;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Sends the calls that move a TCP socket's bytes, or wait for them, down the layers. */
abstract class JdkStreams extends JdkLifeCycle {
  JdkStreams(Host host, Layers layers) {
    super(host, layers);
  }

  @Override
  public int read(FileDescriptor fd, long address, int length) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null || length == 0) {
      return super.read(fd, address, length);
    }
    if (socket.received.hasPass() && layers.honoursPasses()) {
      long count = socket.received.count(super.read(fd, address, length));
      if (isFinal(count, socket)) {
        return (int) count;
      }
    }
    socket.input.wrap(address, length);
    return (int) readApart(socket);
  }

  @Override
  public long readv(FileDescriptor fd, long vector, int pieces) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null || pieces == 0) {
      return super.readv(fd, vector, pieces);
    }
    if (socket.received.hasPass() && layers.honoursPasses()) {
      long count = socket.received.count(super.readv(fd, vector, pieces));
      if (isFinal(count, socket)) {
        return count;
      }
    }
    socket.input.wrapVector(vector, pieces);
    return readApart(socket);
  }

  @Override
  public int write(FileDescriptor fd, long address, int length) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null || length == 0) {
      return super.write(fd, address, length);
    }
    if (socket.sent.hasPass() && layers.honoursPasses()) {
      return (int) socket.sent.count(super.write(fd, address, length));
    }
    socket.output.wrap(address, length);
    return (int) writeApart(socket);
  }

  @Override
  public long writev(FileDescriptor fd, long vector, int pieces) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null || pieces == 0) {
      return super.writev(fd, vector, pieces);
    }
    if (socket.sent.hasPass() && layers.honoursPasses()) {
      return socket.sent.count(super.writev(fd, vector, pieces));
    }
    socket.output.wrapVector(vector, pieces);
    return writeApart(socket);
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
            return JdkStreams.super.transferTo(sender, file, from, count, to.descriptor, append);
          }

          @Override
          public int read(long from, long address, int count) throws IOException {
            return readFile(file, from, address, count);
          }
        };
    return layers.top().transfer(socket, source, position, length);
  }

  @Override
  public int sendOob(FileDescriptor fd, byte value) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null ? super.sendOob(fd, value) : layers.top().sendUrgent(socket, value);
  }

  @Override
  public int available(FileDescriptor fd) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null ? super.available(fd) : layers.top().available(socket);
  }

  /** The JDK's two {@code park} methods ignore the result. */
  @Override
  public int poll(FileDescriptor fd, int events, long millis) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    if (socket == null || millis == 0 || (socket.received.hasPass() && layers.honoursPasses())) {
      return super.poll(fd, events, millis);
    }
    awaitApart(socket, events, millis < 0 ? 0 : TimeUnit.MILLISECONDS.toNanos(millis));
    return events;
  }

  @Override
  public void pollVirtual(int fd, int event, long nanos, BooleanSupplier stillOpen)
      throws IOException {
    TcpSocket socket = host.sockets().get(fd);
    if (socket == null) {
      super.pollVirtual(fd, event, nanos, stillOpen);
    } else {
      layers.top().await(socket, event, Math.max(0, nanos), stillOpen);
    }
  }

  @Override
  public void polling(int fd, int events) {
    TcpSocket socket = host.sockets().get(fd);
    if (socket != null) {
      layers.top().awaitAsynchronously(socket, events);
    }
  }

  @Override
  protected long readThroughLayers(Object target) throws IOException {
    TcpSocket socket = (TcpSocket) target;
    return layers.top().read(socket, socket.input, 0, socket.input.length());
  }

  @Override
  protected long writeThroughLayers(Object target) throws IOException {
    TcpSocket socket = (TcpSocket) target;
    return layers.top().write(socket, socket.output, 0, socket.output.length());
  }

  @Override
  protected void awaitThroughLayers(Object socket, int events, long nanos) throws IOException {
    layers.top().await((TcpSocket) socket, events, nanos, null);
  }

  private static boolean isFinal(long count, TcpSocket socket) {
    return count != SocketCalls.END_OF_STREAM || !socket.isEndInDoubt();
  }
}
