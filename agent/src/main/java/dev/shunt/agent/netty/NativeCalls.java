package dev.shunt.agent.netty;

import org.jspecify.annotations.Nullable;

/**
 * The native methods that each connection, or each of its calls, needs. Names and arguments are
 * Netty's, and a failure is a negative errno.
 */
interface NativeCalls {
  int newSocketStreamFd(boolean ipv6);

  int connect(int fd, boolean ipv6, byte[] address, int scope, int port);

  int finishConnect(int fd);

  int accept(int fd, byte[] peer);

  byte @Nullable [] localAddress(int fd);

  byte @Nullable [] remoteAddress(int fd);

  int shutdown(int fd, boolean input, boolean output);

  int close(int fd);

  int recvAddress(int fd, long memory, int start, int end);

  int readAddress(int fd, long memory, int start, int end);

  int sendAddress(int fd, long memory, int start, int end);

  int writeAddress(int fd, long memory, int start, int end);

  long writevAddresses(int fd, long vector, int pieces);

  int epollCtlAdd0(int epoll, int fd, int flags);

  int epollCtlMod0(int epoll, int fd, int flags);

  int epollCtlDel0(int epoll, int fd);

  int epollWait(int epoll, long events, int capacity, int millis);

  /**
   * The result's high half is the count or the errno, and its low half says if the timer was set.
   */
  long epollWait0(
      int epoll, long events, int capacity, int timer, int seconds, int nanos, long threshold);

  void eventFdWrite(int fd, long value);
}
