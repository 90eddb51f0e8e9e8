package dev.shunt.agent.netty;

import static dev.shunt.core.SocketCalls.END_OF_STREAM;
import static dev.shunt.core.SocketCalls.POLL_OUT;
import static dev.shunt.core.SocketCalls.SHUT_READ;
import static dev.shunt.core.SocketCalls.WOULD_BLOCK;

import dev.shunt.agent.system.DescriptorNumbers;
import dev.shunt.core.Kernel;
import dev.shunt.core.RealCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Memory;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import sun.nio.ch.ShuntJdk;

/**
 * A handled socket of Netty's, and its way to the kernel, through Netty's own native methods.
 *
 * <p>Its monitor is held while bytes move and while it closes. That stands in for the JDK's locks,
 * since any thread can close Netty's descriptor, and a ring must not be unmapped under a call.
 */
final class NettySocket implements RealCalls {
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

  private final NativeCalls calls;
  private final int fd;

  /** For a descriptor that Netty has just made. */
  NettySocket(FileDescriptor descriptor, Natives natives, Memory memory) {
    this.natives = natives;
    this.calls = natives.calls;
    this.fd = DescriptorNumbers.of(descriptor);
    this.tcp = new TcpSocket(descriptor, fd, this, memory);
    tcp.setBlocking(false);
    tcp.setNonBlockingChannel(true);
  }

  /** For one that was open before the agent came. */
  NettySocket(TcpSocket tcp, Natives natives) {
    this.natives = natives;
    this.calls = natives.calls;
    this.fd = tcp.number;
    this.tcp = tcp;
    tcp.setNonBlockingChannel(true);
  }

  @Override
  public void bind(ProtocolFamily family, InetSocketAddress address) throws IOException {
    InetAddress host = address.getAddress();
    checked(
        natives.callForInt(
            "bind",
            fd,
            family == StandardProtocolFamily.INET6,
            NettyAddresses.wide(host),
            NettyAddresses.scopeOf(host),
            address.getPort()));
  }

  @Override
  public void listen(int backlog) throws IOException {
    checked(natives.callForInt("listen", fd, backlog));
  }

  @Override
  public int connect(ProtocolFamily family, InetSocketAddress peer) throws IOException {
    InetAddress host = peer.getAddress();
    int result =
        calls.connect(
            fd,
            family == StandardProtocolFamily.INET6,
            NettyAddresses.wide(host),
            NettyAddresses.scopeOf(host),
            peer.getPort());
    return isConnected(result) ? 1 : WOULD_BLOCK;
  }

  /** Netty's own check is right only after an event, and a fault may ask before. */
  @Override
  public boolean finishConnect() throws IOException {
    return new ShuntJdk().poll(tcp.descriptor, POLL_OUT, 0) != 0
        && isConnected(calls.finishConnect(fd));
  }

  @Override
  public int accept(FileDescriptor accepted, InetSocketAddress[] peer) throws IOException {
    int number = (int) orWouldBlock(calls.accept(fd, acceptedPeer));
    if (number < 0) {
      return number;
    }
    DescriptorNumbers.set(accepted, number);
    peer[0] = NettyAddresses.ofAccepted(acceptedPeer);
    return 1;
  }

  @Override
  public int read(long address, int length) throws IOException {
    int result = calls.recvAddress(fd, address, 0, length);
    return result == 0 ? END_OF_STREAM : (int) orWouldBlock(result);
  }

  /** Netty never scatters, and so has no native method for it. */
  @Override
  public long readv(long vector, int pieces) throws IOException {
    return new ShuntJdk().readv(tcp.descriptor, vector, pieces);
  }

  @Override
  public int write(long address, int length) throws IOException {
    return (int) orWouldBlock(calls.sendAddress(fd, address, 0, length));
  }

  @Override
  public long writev(long vector, int pieces) throws IOException {
    return orWouldBlock(calls.writevAddresses(fd, vector, pieces));
  }

  @Override
  public void shutdown(int direction) throws IOException {
    checked(calls.shutdown(fd, direction == SHUT_READ, direction != SHUT_READ));
  }

  @Override
  public void close() throws IOException {
    checked(calls.close(fd));
  }

  @Override
  public IOException failure(Kernel.Failure cause) throws IOException {
    return new Errno(natives, -cause.errno);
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
}
