package dev.shunt.core;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One concern around the socket calls. It forwards whatever it does not override. */
public abstract class Layer implements SocketCalls {
  protected final SocketCalls next;

  protected Layer(SocketCalls next) {
    this.next = next;
  }

  @Override
  public void opened(TcpSocket socket) {
    next.opened(socket);
  }

  @Override
  public void bind(TcpSocket socket, ProtocolFamily family, InetSocketAddress address)
      throws IOException {
    next.bind(socket, family, address);
  }

  @Override
  public void listen(TcpSocket socket, int backlog) throws IOException {
    next.listen(socket, backlog);
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    return next.connect(socket, family, peer);
  }

  @Override
  public boolean finishConnect(TcpSocket socket) throws IOException {
    return next.finishConnect(socket);
  }

  @Override
  public int accept(TcpSocket listener, FileDescriptor accepted, InetSocketAddress[] peer)
      throws IOException {
    return next.accept(listener, accepted, peer);
  }

  @Override
  public void established(TcpSocket socket) {
    next.established(socket);
  }

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    return next.read(socket, into, offset, length);
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    return next.write(socket, from, offset, length);
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    return next.transfer(socket, file, position, length);
  }

  @Override
  public boolean plaintext(TcpSocket socket, boolean sent, byte[] bytes) throws IOException {
    return next.plaintext(socket, sent, bytes);
  }

  @Override
  public int sendUrgent(TcpSocket socket, byte value) throws IOException {
    return next.sendUrgent(socket, value);
  }

  @Override
  public int available(TcpSocket socket) throws IOException {
    return next.available(socket);
  }

  @Override
  public void await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    next.await(socket, event, nanos, stillOpen);
  }

  @Override
  public void awaitAsynchronously(TcpSocket socket, int events) {
    next.awaitAsynchronously(socket, events);
  }

  @Override
  public void setBlocking(TcpSocket socket, boolean blocking) throws IOException {
    next.setBlocking(socket, blocking);
  }

  @Override
  public void setOption(
      TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    next.setOption(socket, family, option, value);
  }

  @Override
  public Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    return next.getOption(socket, family, option);
  }

  @Override
  public void shutdown(TcpSocket socket, int direction) throws IOException {
    next.shutdown(socket, direction);
  }

  @Override
  public void exposing(List<TcpSocket> sockets) {
    next.exposing(sockets);
  }

  @Override
  public void abort(TcpSocket socket) throws IOException {
    next.abort(socket);
  }

  @Override
  public void closing(TcpSocket socket) {
    next.closing(socket);
  }

  @Override
  public void close(TcpSocket socket) throws IOException {
    next.close(socket);
  }

  @Override
  public void keyChanged(Registration key) {
    next.keyChanged(key);
  }

  @Override
  public void select(Selection selection, long timeoutMillis) throws IOException {
    next.select(selection, timeoutMillis);
  }

  @Override
  public boolean wakeUp(Selection selection) {
    return next.wakeUp(selection);
  }

  @Override
  public void exiting() {
    next.exiting();
  }
}
