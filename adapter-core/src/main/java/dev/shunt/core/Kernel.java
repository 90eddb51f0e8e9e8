package dev.shunt.core;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;

/** The bottom of the chain: the JDK's own calls, and the few more that layers need. */
public interface Kernel extends SocketCalls {
  /** The errors that a layer reports in the kernel's name. */
  enum Failure {
    /** Of a read. */
    RESET(104),
    BROKEN_PIPE(32),
    CONNECT_ABORTED(103),
    CONNECT_TIMED_OUT(110);

    public final int errno;

    Failure(int errno) {
      this.errno = errno;
    }
  }

  /** Whether a read would return at once: with bytes, the end of the stream or an error. */
  boolean isReadable(TcpSocket socket) throws IOException;

  /** Whether the end of the stream or a reset has arrived, even behind bytes that are unread. */
  boolean hasInputEnded(TcpSocket socket) throws IOException;

  /** Whether a write would return at once. */
  boolean isWritable(TcpSocket socket) throws IOException;

  /** Whether {@code getpeername} succeeds, which it stops doing after a reset. */
  boolean isConnected(TcpSocket socket);

  /** As the kernel has it now, also while a connect is under way. Any thread may call. */
  InetSocketAddress localAddress(TcpSocket socket) throws IOException;

  /** Gives a socket that has just connected its endpoints, as the kernel names them. */
  void learnEndpoints(TcpSocket socket) throws IOException;

  /** The time to live, or for IPv6 the hop limit, of the packets that the socket sends. */
  int timeToLive(TcpSocket socket) throws IOException;

  /** With -1, the host's default applies. */
  void setTimeToLive(TcpSocket socket, int hops) throws IOException;

  /** That of the packet which completed an accepted socket's handshake. */
  int timeToLiveOfHandshake(TcpSocket socket) throws IOException;

  /** What this socket's front end would throw. */
  IOException failure(TcpSocket socket, Failure cause) throws IOException;

  /** The same connection under a new descriptor, which is not handled. */
  TcpSocket duplicate(TcpSocket socket) throws IOException;

  /** The family to give with an option that is the same for all. */
  ProtocolFamily anyFamily();
}
