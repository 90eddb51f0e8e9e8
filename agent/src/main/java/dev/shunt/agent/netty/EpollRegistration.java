package dev.shunt.agent.netty;

import static dev.shunt.core.SocketCalls.POLL_IN;
import static dev.shunt.core.SocketCalls.POLL_OUT;
import static dev.shunt.core.SocketCalls.POLL_PEER_END;

import dev.shunt.core.Registration;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import org.jspecify.annotations.Nullable;

/** One descriptor in one event loop. Epoll's bits are those of {@code poll}, and a few more. */
final class EpollRegistration extends Registration {
  static final int EDGE_TRIGGERED = 1 << 31;

  final EpollLoop loop;
  final int number;

  /** Null for a descriptor that is not handled. */
  final @Nullable NettySocket owner;

  /** The loop's own eventfd or timerfd. To the layers, its event is a wake-up. */
  final boolean internal;

  /** What Netty has asked for. */
  volatile int flags;

  /** What the kernel has been asked for. Under the registry's monitor. */
  int kernelFlags;

  private volatile int interests;

  EpollRegistration(EpollLoop loop, int number, @Nullable NettySocket owner, boolean internal) {
    super(loop, owner == null ? null : owner.tcp);
    this.loop = loop;
    this.number = number;
    this.owner = owner;
    this.internal = internal;
  }

  @Override
  public int interests() {
    return interests;
  }

  /** Returns whether the interests have changed. */
  boolean setFlags(int flags) {
    boolean connecting = socket != null && !socket.isEstablished();
    boolean listening = connecting && socket != null && socket.peer().getPort() == 0;
    int before = interests;
    this.flags = flags;
    interests =
        ((flags & POLL_IN) == 0 ? 0 : listening ? SelectionKey.OP_ACCEPT : SelectionKey.OP_READ)
            | ((flags & POLL_OUT) == 0
                ? 0
                : connecting ? SelectionKey.OP_CONNECT : SelectionKey.OP_WRITE);
    return interests != before;
  }

  void cancel() {
    interests = CANCELLED;
  }

  /**
   * What to ask the kernel for. Netty 4.1 asks for edges, and takes a short read to mean that none
   * is owed, but the layers stop short at will. So a connection's events are level-triggered,
   * except those that Netty would never answer by clearing a flag, which would repeat for ever.
   */
  int forKernel(int wanted) {
    if (owner == null || (wanted & EDGE_TRIGGERED) == 0) {
      return wanted;
    }
    int answered =
        (owner.tcp.isEstablished() ? POLL_IN | POLL_PEER_END : 0)
            | (owner.outputShut ? 0 : POLL_OUT);
    return (wanted & answered) == 0
        ? wanted
        : wanted & ~EDGE_TRIGGERED & ~(owner.outputShut ? POLL_OUT : 0);
  }

  @Override
  public void surviveReplacement(Replacement replacement) throws IOException {
    synchronized (loop.registry) {
      boolean registered = isValid() && loop.natives.calls.epollCtlDel0(loop.epoll, number) >= 0;
      try {
        replacement.run();
      } finally {
        if (registered) {
          loop.natives.epollControl(true, loop.epoll, number, kernelFlags);
        }
      }
    }
  }
}
