package dev.shunt.agent.netty;

import static dev.shunt.core.SocketCalls.END_OF_STREAM;
import static dev.shunt.core.SocketCalls.POLL_OUT;
import static dev.shunt.core.SocketCalls.SHUT_READ;
import static dev.shunt.core.SocketCalls.WOULD_BLOCK;

import dev.shunt.agent.jdk.DescriptorNumbers;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import sun.nio.ch.ShuntJdk;

/**
 * A handled socket of Netty's, and its way to the kernel: what Netty would have called itself goes
 * to Netty's natives, and what only the layers need goes to the JDK's.
 *
 * <p>Its monitor is held while bytes move and while it closes. That stands in for the JDK's locks,
 * since any thread can close Netty's descriptor, and a ring must not be unmapped under a call.
 */
final class NettySocket extends ShuntJdk {
  final TcpSocket tcp;
  final Natives natives;

  /** Under the monitor. */
  boolean closed;

  /** Netty has been told that the peer's output has ended. */
  volatile boolean peerEnded;

  volatile boolean outputShut;

  /** Where the accept in progress puts its peer. Under the monitor. */
  byte[] acceptedPeer = {};

  /** Bytes that a splice has taken from its pipe and the socket has not yet. Under the monitor. */
  byte[] unsent = {};

  NettySocket(TcpSocket tcp, Natives natives) {
    this.tcp = tcp;
    this.natives = natives;
  }

  @Override
  public void bind(ProtocolFamily family, FileDescriptor fd, InetAddress address, int port)
      throws IOException {
    checked(callWithEndpoint("bind", family, address, port));
  }

  @Override
  public void listen(FileDescriptor fd, int backlog) throws IOException {
    checked(natives.callForInt("listen", tcp.number, backlog));
  }

  @Override
  public int connect(ProtocolFamily family, FileDescriptor fd, InetAddress address, int port)
      throws IOException {
    return isConnected(callWithEndpoint("connect", family, address, port)) ? 1 : WOULD_BLOCK;
  }

  /** Netty's own check is right only after an event, and a fault may ask before. */
  @Override
  public boolean pollConnectNow(FileDescriptor fd) throws IOException {
    return poll(fd, POLL_OUT, 0) != 0
        && isConnected(natives.callForInt("finishConnect", tcp.number));
  }

  @Override
  public int accept(FileDescriptor fd, FileDescriptor accepted, InetSocketAddress[] peer)
      throws IOException {
    int number = (int) orWouldBlock(natives.callForInt("accept", tcp.number, acceptedPeer));
    if (number < 0) {
      return number;
    }
    DescriptorNumbers.set(accepted, number);
    peer[0] = NettyAddresses.ofAccepted(acceptedPeer);
    return 1;
  }

  @Override
  public int read(FileDescriptor fd, long address, int length) throws IOException {
    int result = natives.read(tcp.number, address, length, true);
    return result == 0 ? END_OF_STREAM : (int) orWouldBlock(result);
  }

  @Override
  public int write(FileDescriptor fd, long address, int length) throws IOException {
    return (int) orWouldBlock(natives.write(tcp.number, address, length, true));
  }

  @Override
  public long writev(FileDescriptor fd, long vector, int pieces) throws IOException {
    return orWouldBlock(natives.writev(tcp.number, vector, pieces));
  }

  @Override
  public void shutdown(FileDescriptor fd, int direction) throws IOException {
    checked(
        natives.callForInt("shutdown", tcp.number, direction == SHUT_READ, direction != SHUT_READ));
  }

  @Override
  public void close(FileDescriptor fd) throws IOException {
    checked(natives.callForInt("close", tcp.number));
  }

  @Override
  public IOException failure(int errno) throws IOException {
    return new Errno(natives, -errno);
  }

  /** Turns a native result into the layers'. */
  long orWouldBlock(long result) throws IOException {
    return result == -Errno.AGAIN ? WOULD_BLOCK : checked(result);
  }

  private boolean isConnected(int result) throws IOException {
    return result != -Errno.IN_PROGRESS && result != -Errno.ALREADY && checked(result) >= 0;
  }

  private long checked(long result) throws IOException {
    if (result < 0) {
      throw new Errno(natives, (int) result);
    }
    return result;
  }

  private int callWithEndpoint(
      String method, ProtocolFamily family, InetAddress address, int port) {
    return natives.callForInt(
        method,
        tcp.number,
        family == StandardProtocolFamily.INET6,
        NettyAddresses.wide(address),
        NettyAddresses.scopeOf(address),
        port);
  }
}
