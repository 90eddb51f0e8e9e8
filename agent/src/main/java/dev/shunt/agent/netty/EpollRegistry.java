package dev.shunt.agent.netty;

import dev.shunt.core.Registration;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.os.Proc;
import dev.shunt.core.support.NumberTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * What one event loop has registered. Any thread may change it, and the layers hear of each change.
 */
final class EpollRegistry {
  private static final int INTERNAL_FLAGS = SocketCalls.POLL_IN | EpollRegistration.EDGE_TRIGGERED;

  /** The kernel adds these to every registration. */
  static final int ERROR_AND_HANG_UP = SocketCalls.POLL_ERROR | SocketCalls.POLL_HANG_UP;

  private final NumberTable<EpollRegistration> byNumber = new NumberTable<>();
  private final NettyLifeCycle frontEnd;
  private final EpollLoop loop;

  /** Null until it is known. */
  volatile @Nullable EpollRegistration eventFd;

  EpollRegistry(NettyLifeCycle frontEnd, EpollLoop loop) {
    this.frontEnd = frontEnd;
    this.loop = loop;
  }

  /** One that slipped in during an attach still gets its events. */
  EpollRegistration ofEvent(int fd) {
    EpollRegistration known = byNumber.get(fd);
    if (known != null) {
      return known;
    }
    EpollRegistration stray = new EpollRegistration(loop, fd, null, false);
    stray.setFlags(-1);
    return stray;
  }

  List<Registration> visible() {
    List<Registration> all = new ArrayList<>();
    for (EpollRegistration registration : byNumber.snapshot()) {
      if (!registration.internal) {
        all.add(registration);
      }
    }
    return all;
  }

  synchronized int add(int fd, int flags) {
    return control(true, newRegistration(fd, flags), flags);
  }

  synchronized int modify(int fd, int flags) {
    EpollRegistration known = byNumber.get(fd);
    return control(false, known != null ? known : newRegistration(fd, flags), flags);
  }

  /** Brings a registration into line with its socket's state. */
  synchronized void review(EpollRegistration registration) {
    int flags = registration.flags;
    if (!registration.isValid()) {
      return;
    }
    if (frontEnd.find(registration.number) != registration.owner) {
      forget(registration.number);
      modify(registration.number, flags);
    } else if (registration.forKernel(flags) != registration.kernelFlags) {
      control(false, registration, flags);
    } else if (registration.setFlags(flags)) {
      announce(registration);
    }
  }

  /** In Netty 4.2 the descriptor may well be added again. */
  void forget(int fd) {
    if (byNumber.get(fd) != null) {
      cancel(fd);
    }
  }

  /** A close would leave the kernel's entry if a fault keeps the connection open. */
  void withdraw(int fd) {
    if (byNumber.get(fd) != null) {
      loop.natives.calls.epollCtlDel0(loop.epoll, fd);
      cancel(fd);
    }
  }

  void forgetAll() {
    for (EpollRegistration registration : byNumber.snapshot()) {
      cancel(registration.number);
    }
  }

  /** Learns from the kernel what was registered before an attach, and takes its edges away. */
  synchronized void adoptEarlier() {
    try {
      for (String line : Proc.read("/proc/self/fdinfo/" + loop.epoll).split("\n", -1)) {
        // tfd: NUMBER events: FLAGS data: ...
        StringTokenizer fields = new StringTokenizer(line);
        if (fields.countTokens() > 4 && fields.nextToken().equals("tfd:")) {
          int fd = Integer.parseInt(fields.nextToken());
          fields.nextToken();
          int flags = Integer.parseUnsignedInt(fields.nextToken(), 16) & ~ERROR_AND_HANG_UP;
          EpollRegistration adopted = newRegistration(fd, flags);
          record(adopted, flags, flags);
          review(adopted);
        }
      }
    } catch (IOException | NumberFormatException unknown) {
      // Each is then learnt at its next change.
    }
  }

  private synchronized void cancel(int fd) {
    EpollRegistration known = byNumber.get(fd);
    if (known != null) {
      byNumber.remove(fd, known);
      frontEnd.loops.byEventFd.remove(fd, loop);
      known.cancel();
      announce(known);
      loop.awaitLook();
    }
  }

  private int control(boolean add, EpollRegistration registration, int flags) {
    int kernelFlags = registration.forKernel(flags);
    // The loop may get an event before the kernel's call has returned to this thread.
    int before = registration.flags;
    registration.flags = before | flags;
    int result = loop.natives.epollControl(add, loop.epoll, registration.number, kernelFlags);
    if (result < 0) {
      registration.flags = before;
    } else {
      record(registration, flags, kernelFlags);
    }
    return result;
  }

  private void record(EpollRegistration registration, int flags, int kernelFlags) {
    registration.kernelFlags = kernelFlags;
    boolean changed = registration.setFlags(flags);
    if (byNumber.get(registration.number) != registration) {
      cancel(registration.number);
      byNumber.put(registration.number, registration);
      if (registration.socket != null) {
        registration.socket.register(registration);
      }
      if (registration.internal
          && eventFd == null
          && kindOf(registration.number).contains("eventfd")) {
        eventFd = registration;
        frontEnd.loops.byEventFd.put(registration.number, loop);
      }
      changed = true;
    }
    if (changed) {
      announce(registration);
    }
  }

  private void announce(EpollRegistration registration) {
    if (!registration.internal) {
      frontEnd.router.keyChanged(registration);
    }
  }

  private EpollRegistration newRegistration(int fd, int flags) {
    NettySocket socket = frontEnd.find(fd);
    boolean internal =
        socket == null && flags == INTERNAL_FLAGS && kindOf(fd).startsWith("anon_inode:");
    return new EpollRegistration(loop, fd, socket, internal);
  }

  /** Empty if unknown. */
  private static String kindOf(int fd) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/" + fd)).toString();
    } catch (IOException unknown) {
      return "";
    }
  }
}
