package dev.shunt.agent;

import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Sends the calls that move a TCP socket's bytes, or wait for them, down the layers. */
abstract class StreamHooks extends LifeCycleHooks {
  StreamHooks(Host host, Descriptors descriptors, SocketCalls calls) {
    super(host, descriptors, calls);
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
            return StreamHooks.super.transferTo(sender, file, from, count, to.descriptor, append);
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
}
