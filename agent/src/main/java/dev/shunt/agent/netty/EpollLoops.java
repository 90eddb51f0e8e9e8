package dev.shunt.agent.netty;

import dev.shunt.core.Registration;
import dev.shunt.core.support.NumberTable;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** One copy's event loops, each known by its epoll descriptor and by its eventfd. */
final class EpollLoops {
  final NumberTable<EpollLoop> byEventFd = new NumberTable<>();
  private final NumberTable<EpollLoop> byEpoll = new NumberTable<>();
  private final List<EpollLoop> all = new CopyOnWriteArrayList<>();
  private final NettyLifeCycle frontEnd;

  EpollLoops(NettyLifeCycle frontEnd) {
    this.frontEnd = frontEnd;
  }

  /** Null in a copy that does not match. */
  @Nullable EpollLoop of(int epoll) {
    EpollLoop known = byEpoll.get(epoll);
    return known != null || !frontEnd.copy.matches() ? known : findOrAdd(epoll);
  }

  @Nullable EpollLoop wokenBy(int eventFd) {
    return byEventFd.get(eventFd);
  }

  /** The socket has connected, been shut down or been let go, which changes what its flags mean. */
  void review(@Nullable NettySocket socket) {
    if (socket != null) {
      for (Registration registration : socket.tcp.registrations()) {
        if (registration instanceof EpollRegistration own) {
          own.loop.registry.review(own);
        }
      }
    }
  }

  /** Comes before any descriptor closes. Afterwards no loop will touch its ring. */
  void forget(int fd) {
    for (EpollLoop loop : all) {
      loop.registry.withdraw(fd);
    }
    EpollLoop closing = byEpoll.get(fd);
    if (closing != null) {
      byEpoll.remove(fd, closing);
      all.remove(closing);
      closing.registry.forgetAll();
    }
  }

  private synchronized EpollLoop findOrAdd(int epoll) {
    EpollLoop loop = byEpoll.get(epoll);
    if (loop == null) {
      loop = new EpollLoop(frontEnd, epoll);
      all.add(loop);
      loop.registry.adoptEarlier();
      byEpoll.put(epoll, loop);
    }
    return loop;
  }
}
