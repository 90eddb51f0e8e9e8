package sun.nio.ch;

import java.io.IOException;
import java.lang.ref.Reference;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import jdk.internal.vm.annotation.DontInline;
import org.jspecify.annotations.Nullable;

/**
 * What a rewritten Netty calls: each method has the name and the arguments of a native one. This is
 * a template, of which each copy of Netty gets its own class in {@code java.nio}.
 */
public final class ShuntNettyBridge {
  private static final ShuntNettyHooks HOOKS = ShuntNettyHooks.take(ShuntNettyBridge.class);

  /** The errno of a fast open that has sent nothing, after which Netty connects as usual. */
  private static final int IN_PROGRESS = 115;

  private ShuntNettyBridge() {}

  public static void nativeWanted() {
    HOOKS.nativeWanted();
  }

  public static void askingForItself() {
    HOOKS.askingForItself();
  }

  public static void handingOut(Object channel) {
    HOOKS.handingOut(channel);
  }

  public static void dialling(Object socket, SocketAddress peer) {
    HOOKS.dialling(peer);
  }

  public static int newSocketStreamFd(boolean ipv6) throws IOException {
    return HOOKS.newSocketStreamFd(ipv6);
  }

  public static int bind(int fd, boolean ipv6, byte[] address, int scope, int port)
      throws IOException {
    return HOOKS.bind(fd, ipv6, address, scope, port);
  }

  public static int connect(int fd, boolean ipv6, byte[] address, int scope, int port)
      throws IOException {
    return HOOKS.connect(fd, ipv6, address, scope, port);
  }

  public static int listen(int fd, int backlog) throws IOException {
    return HOOKS.listen(fd, backlog);
  }

  public static int accept(int fd, byte[] peer) throws IOException {
    return HOOKS.accept(fd, peer);
  }

  public static int finishConnect(int fd) throws IOException {
    return HOOKS.finishConnect(fd);
  }

  public static int sendTo(
      int fd,
      boolean ipv6,
      ByteBuffer buffer,
      int start,
      int end,
      byte[] peer,
      int scope,
      int port,
      int flags)
      throws IOException {
    return HOOKS.declinesFastOpen(fd, peer)
        ? -IN_PROGRESS
        : (Integer) HOOKS.forward("sendTo", fd, ipv6, buffer, start, end, peer, scope, port, flags);
  }

  public static int sendToAddress(
      int fd,
      boolean ipv6,
      long memory,
      int start,
      int end,
      byte[] peer,
      int scope,
      int port,
      int flags)
      throws IOException {
    return HOOKS.declinesFastOpen(fd, peer)
        ? -IN_PROGRESS
        : (Integer)
            HOOKS.forward("sendToAddress", fd, ipv6, memory, start, end, peer, scope, port, flags);
  }

  public static int sendToAddresses(
      int fd, boolean ipv6, long vector, int pieces, byte[] peer, int scope, int port, int flags)
      throws IOException {
    return HOOKS.declinesFastOpen(fd, peer)
        ? -IN_PROGRESS
        : (Integer)
            HOOKS.forward("sendToAddresses", fd, ipv6, vector, pieces, peer, scope, port, flags);
  }

  public static byte @Nullable [] localAddress(int fd) throws IOException {
    return HOOKS.address(fd, true);
  }

  public static byte @Nullable [] remoteAddress(int fd) throws IOException {
    return HOOKS.address(fd, false);
  }

  public static void setTcpNoDelay(int fd, int value) throws IOException {
    HOOKS.setTcpNoDelay(fd, value);
  }

  public static int isTcpNoDelay(int fd) throws IOException {
    return HOOKS.isTcpNoDelay(fd);
  }

  public static void setSoLinger(int fd, int seconds) throws IOException {
    HOOKS.setSoLinger(fd, seconds);
  }

  public static int shutdown(int fd, boolean input, boolean output) throws IOException {
    return HOOKS.shutdown(fd, input, output);
  }

  public static int close(int fd) throws IOException {
    return HOOKS.close(fd);
  }

  @DontInline
  public static int recvAddress(int fd, long memory, int start, int end) throws IOException {
    return HOOKS.read(fd, memory + start, end - start, true);
  }

  public static int recv(int fd, ByteBuffer buffer, int start, int end) throws IOException {
    try {
      return recvAddress(fd, ShuntNettyHooks.addressOf(buffer), start, end);
    } finally {
      Reference.reachabilityFence(buffer);
    }
  }

  @DontInline
  public static int readAddress(int fd, long memory, int start, int end) throws IOException {
    return HOOKS.read(fd, memory + start, end - start, false);
  }

  public static int read(int fd, ByteBuffer buffer, int start, int end) throws IOException {
    try {
      return readAddress(fd, ShuntNettyHooks.addressOf(buffer), start, end);
    } finally {
      Reference.reachabilityFence(buffer);
    }
  }

  @DontInline
  public static int sendAddress(int fd, long memory, int start, int end) throws IOException {
    return HOOKS.write(fd, memory + start, end - start, true);
  }

  public static int send(int fd, ByteBuffer buffer, int start, int end) throws IOException {
    try {
      return sendAddress(fd, ShuntNettyHooks.addressOf(buffer), start, end);
    } finally {
      Reference.reachabilityFence(buffer);
    }
  }

  @DontInline
  public static int writeAddress(int fd, long memory, int start, int end) throws IOException {
    return HOOKS.write(fd, memory + start, end - start, false);
  }

  public static int write(int fd, ByteBuffer buffer, int start, int end) throws IOException {
    try {
      return writeAddress(fd, ShuntNettyHooks.addressOf(buffer), start, end);
    } finally {
      Reference.reachabilityFence(buffer);
    }
  }

  @DontInline
  public static long writevAddresses(int fd, long vector, int pieces) throws IOException {
    return HOOKS.writev(fd, vector, pieces);
  }

  public static long writev(int fd, ByteBuffer[] buffers, int first, int count, long maxBytes)
      throws IOException {
    return HOOKS.writev(fd, buffers, first, count, maxBytes);
  }

  public static long sendFile(int fd, Object region, long start, long done, long length)
      throws IOException {
    return HOOKS.sendFile(fd, region, start, done, length);
  }

  public static int splice0(int from, long fromOffset, int to, long toOffset, long length)
      throws IOException {
    return HOOKS.splice(from, fromOffset, to, toOffset, length);
  }

  @DontInline
  public static int epollCtlAdd0(int epoll, int fd, int flags) {
    return HOOKS.epollAdd(epoll, fd, flags);
  }

  @DontInline
  public static int epollCtlMod0(int epoll, int fd, int flags) {
    return HOOKS.epollModify(epoll, fd, flags);
  }

  @DontInline
  public static int epollCtlDel0(int epoll, int fd) {
    return HOOKS.epollDelete(epoll, fd);
  }

  @DontInline
  public static int epollWait(int epoll, long events, int capacity, int millis) throws IOException {
    return HOOKS.epollWait(epoll, events, capacity, millis);
  }

  /** Despite its name, the original returns after one look. */
  public static int epollBusyWait0(int epoll, long events, int capacity) throws IOException {
    return epollWait(epoll, events, capacity, 0);
  }

  @DontInline
  public static long epollWait0(
      int epoll, long events, int capacity, int timer, int seconds, int nanos, long threshold)
      throws IOException {
    return HOOKS.epollWait(epoll, events, capacity, timer, seconds, nanos, threshold);
  }

  @DontInline
  public static void eventFdWrite(int fd, long value) {
    HOOKS.eventFdWrite(fd, value);
  }
}
