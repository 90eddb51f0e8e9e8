package sun.nio.ch;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * What stands in for the native methods of one copy of Netty. As there, a failure is a negative
 * errno, unless a layer has made it up. Each method also serves descriptors that are not handled.
 */
public abstract class ShuntNettyHooks {
  private static final Map<Class<?>, Supplier<ShuntNettyHooks>> WAITING = new ConcurrentHashMap<>();

  private static final long ADDRESS = Unsafe.getUnsafe().objectFieldOffset(Buffer.class, "address");

  protected ShuntNettyHooks() {}

  /** The hooks are made at the bridge's first call, when no class is being transformed. */
  public static void promise(Class<?> bridge, Supplier<ShuntNettyHooks> hooks) {
    WAITING.put(bridge, hooks);
  }

  public static ShuntNettyHooks take(Class<?> bridge) {
    return Objects.requireNonNull(WAITING.remove(bridge)).get();
  }

  /** Calls the native method of this name. */
  public abstract Object forward(String method, Object... arguments) throws IOException;

  public abstract void nativeWanted();

  /**
   * This thread's next new socket, or call of a channel's {@code fd()}, is the epoll transport's
   * own.
   */
  public abstract void askingForItself();

  /** A channel's {@code fd()} has been called. */
  public abstract void handingOut(Object channel);

  /** This thread is about to connect to that peer. */
  public abstract void dialling(SocketAddress peer);

  public abstract int newSocketStreamFd(boolean ipv6) throws IOException;

  public abstract int bind(int fd, boolean ipv6, byte[] address, int scope, int port)
      throws IOException;

  public abstract int listen(int fd, int backlog) throws IOException;

  public abstract int accept(int fd, byte[] peer) throws IOException;

  public abstract int connect(int fd, boolean ipv6, byte[] address, int scope, int port)
      throws IOException;

  public abstract int finishConnect(int fd) throws IOException;

  /** Whether a connect that would carry the first bytes must be made as a plain one. */
  public abstract boolean declinesFastOpen(int fd, byte[] address) throws IOException;

  public abstract byte @Nullable [] address(int fd, boolean local) throws IOException;

  public abstract void setTcpNoDelay(int fd, int value) throws IOException;

  public abstract int isTcpNoDelay(int fd) throws IOException;

  public abstract void setSoLinger(int fd, int seconds) throws IOException;

  public abstract int shutdown(int fd, boolean input, boolean output) throws IOException;

  public abstract int close(int fd) throws IOException;

  /** The original is {@code recv} for what must be a socket, and {@code read} otherwise. */
  public abstract int read(int fd, long address, int length, boolean isSocket) throws IOException;

  public abstract int write(int fd, long address, int length, boolean isSocket) throws IOException;

  public abstract long writev(int fd, long vector, int pieces) throws IOException;

  public abstract long writev(int fd, ByteBuffer[] buffers, int first, int count, long maxBytes)
      throws IOException;

  public abstract long sendFile(int fd, Object region, long start, long done, long length)
      throws IOException;

  public abstract int splice(int from, long fromOffset, int to, long toOffset, long length)
      throws IOException;

  public abstract int epollAdd(int epoll, int fd, int flags);

  public abstract int epollModify(int epoll, int fd, int flags);

  public abstract int epollDelete(int epoll, int fd);

  public abstract int epollWait(int epoll, long events, int capacity, int millis)
      throws IOException;

  public abstract long epollWait(
      int epoll, long events, int capacity, int timer, int seconds, int nanos, long threshold)
      throws IOException;

  public abstract void eventFdWrite(int fd, long value);

  public static long addressOf(ByteBuffer direct) {
    return Unsafe.getUnsafe().getLong(direct, ADDRESS);
  }
}
