package dev.shunt.agent.netty;

import java.io.IOException;

/**
 * Stands in for one copy's natives: here for its event loops, and in its superclasses for sockets.
 */
final class NettyFrontEnd extends NettyStreams {
  NettyFrontEnd(NettyCopy copy) {
    super(copy);
  }

  @Override
  public int epollAdd(int epoll, int fd, int flags) {
    EpollLoop loop = loops.of(epoll);
    return loop == null
        ? copy.natives().epollControl(true, epoll, fd, flags)
        : loop.registry.add(fd, flags);
  }

  @Override
  public int epollModify(int epoll, int fd, int flags) {
    EpollLoop loop = loops.of(epoll);
    return loop == null
        ? copy.natives().epollControl(false, epoll, fd, flags)
        : loop.registry.modify(fd, flags);
  }

  @Override
  public int epollDelete(int epoll, int fd) {
    EpollLoop loop = loops.of(epoll);
    int result = copy.natives().calls.epollCtlDel0(epoll, fd);
    if (loop != null) {
      loop.registry.forget(fd);
    }
    return result;
  }

  @Override
  public int epollWait(int epoll, long events, int capacity, int millis) throws IOException {
    EpollLoop loop = loops.of(epoll);
    return loop == null
        ? copy.natives().calls.epollWait(epoll, events, capacity, millis)
        : loop.await(events, capacity, millis);
  }

  @Override
  public long epollWait(
      int epoll, long events, int capacity, int timer, int seconds, int nanos, long threshold)
      throws IOException {
    EpollLoop loop = loops.of(epoll);
    return loop == null
        ? copy.natives().calls.epollWait0(epoll, events, capacity, timer, seconds, nanos, threshold)
        : loop.await(events, capacity, timer, seconds, nanos, threshold);
  }

  @Override
  public void eventFdWrite(int fd, long value) {
    EpollLoop loop = loops.wokenBy(fd);
    if (loop == null || !loop.takeWakeUp()) {
      copy.natives().calls.eventFdWrite(fd, value);
    }
  }
}
