package dev.shunt.core;

import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the JDK or Netty does to a TCP socket. Each {@link Layer} implements it around
 * the next one, with the {@link Kernel} at the bottom.
 *
 * <p>The JDK lets one thread at a time read a socket, one write it and one select on a selector. It
 * calls {@link #close} only after they have all left; {@link #transfer} alone may overlap with a
 * write or a close. Netty's front end keeps to the same rules.
 */
public interface SocketCalls {
  /** Result of a read at the end of the stream. */
  int END_OF_STREAM = -1;

  /** Result of a call that would block. */
  int WOULD_BLOCK = -2;

  /** Result of a call that a signal cut short. */
  int INTERRUPTED = -3;

  int POLL_IN = 1;
  int POLL_OUT = 4;

  // The kernel reports these two whether or not they were asked for.
  int POLL_ERROR = 8;
  int POLL_HANG_UP = 16;

  /** The peer has ended its output. Only Netty's epoll transport asks for this event. */
  int POLL_PEER_END = 0x2000;

  int SHUT_READ = 0;
  int SHUT_WRITE = 1;

  /** The kernel has created a socket. One that was accepted already knows its peer. */
  void opened(TcpSocket socket);

  void bind(TcpSocket socket, ProtocolFamily family, InetSocketAddress address) throws IOException;

  void listen(TcpSocket socket, int backlog) throws IOException;

  /** Returns 1 once connected, else {@link #WOULD_BLOCK} or {@link #INTERRUPTED}. */
  int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer) throws IOException;

  /** Tells, without blocking, whether a pending connect has succeeded. */
  boolean finishConnect(TcpSocket socket) throws IOException;

  /** Returns 1 having filled in {@code accepted} and {@code peer[0]}, else a status. */
  int accept(TcpSocket listener, FileDescriptor accepted, InetSocketAddress[] peer)
      throws IOException;

  /** A connect or an accept has succeeded, and the socket knows both its endpoints. */
  void established(TcpSocket socket);

  /** Fills up to {@code length} bytes of {@code into} from {@code offset} on. Never returns 0. */
  long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException;

  /** Sends up to {@code length} bytes of {@code from}; on a blocking socket, all. Never 0. */
  long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException;

  /** Sends part of a file without copying it through the JVM. */
  long transfer(TcpSocket socket, FileSource file, long position, long length) throws IOException;

  /**
   * Shows bytes that TLS is about to send on the socket, or has just decrypted from it.
   *
   * @return false if the application must not get them, since a fault has ended the input
   * @throws IOException likewise, if that was a reset
   */
  boolean plaintext(TcpSocket socket, boolean sent, byte[] bytes) throws IOException;

  int sendUrgent(TcpSocket socket, byte value) throws IOException;

  int available(TcpSocket socket) throws IOException;

  /**
   * Waits for {@link #POLL_IN} or {@link #POLL_OUT} after {@link #WOULD_BLOCK}. May return early.
   *
   * @param nanos the longest wait, or 0 for no limit
   * @param stillOpen given only on a virtual thread, whose socket may close without any call
   */
  void await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException;

  /** An asynchronous channel has begun to wait for these events, with no thread of its own. */
  void awaitAsynchronously(TcpSocket socket, int events);

  void setBlocking(TcpSocket socket, boolean blocking) throws IOException;

  void setOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException;

  Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option)
      throws IOException;

  void shutdown(TcpSocket socket, int direction) throws IOException;

  /**
   * The application is about to get these sockets' descriptors, and may then read and write them
   * past every hook. Any thread may call.
   */
  void exposing(List<TcpSocket> sockets);

  /** Resets the connection and leaves the descriptor open. */
  void abort(TcpSocket socket) throws IOException;

  /** The JDK is about to close the socket under a thread that is still in a call. */
  void closing(TcpSocket socket);

  void close(TcpSocket socket) throws IOException;

  /** The registration has new interests or was cancelled. Any thread may call. */
  void keyChanged(Registration key);

  /**
   * Adds the keys that are ready to {@link Selection#ready()}.
   *
   * @param timeoutMillis 0 to poll, or -1 for no limit
   */
  void select(Selection selection, long timeoutMillis) throws IOException;

  /** Ends the current or next select. Returns whether the kernel must be told as well. */
  boolean wakeUp(Selection selection);

  /** The JVM is exiting, and the application's shutdown hooks have run. */
  void exiting();
}
