package dev.shunt.agent.jdk;

import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Layers;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Hands the calls that move a TCP socket's bytes, or wait for them, to the router or the layers.
 */
public abstract class JdkStreams extends JdkLifeCycle {
  JdkStreams(Host host, Layers layers) {
    super(host, layers);
  }

  @Override
  public int read(FileDescriptor fd, long address, int length) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null || length == 0
        ? super.read(fd, address, length)
        : (int) router.read(socket, address, length);
  }

  @Override
  public long readv(FileDescriptor fd, long vector, int pieces) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null || pieces == 0
        ? super.readv(fd, vector, pieces)
        : router.readv(socket, vector, pieces);
  }

  @Override
  public int write(FileDescriptor fd, long address, int length) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null || length == 0
        ? super.write(fd, address, length)
        : (int) router.write(socket, address, length);
  }

  @Override
  public long writev(FileDescriptor fd, long vector, int pieces) throws IOException {
    TcpSocket socket = descriptors.find(fd);
    return socket == null || pieces == 0
        ? super.writev(fd, vector, pieces)
        : router.writev(socket, vector, pieces);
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
    long nanos = millis < 0 ? 0 : TimeUnit.MILLISECONDS.toNanos(millis);
    return socket != null && millis != 0 && router.await(socket, events, nanos, null)
        ? events
        : super.poll(fd, events, millis);
  }

  @Override
  public void pollVirtual(int fd, int event, long nanos, BooleanSupplier stillOpen)
      throws IOException {
    TcpSocket socket = host.sockets().get(fd);
    if (socket == null || !router.await(socket, event, Math.max(0, nanos), stillOpen)) {
      super.pollVirtual(fd, event, nanos, stillOpen);
    }
  }

  @Override
  public void polling(int fd, int events) {
    TcpSocket socket = host.sockets().get(fd);
    if (socket != null) {
      layers.top().awaitAsynchronously(socket, events);
    }
  }
}
