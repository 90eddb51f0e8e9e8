package dev.shunt.core;

import dev.shunt.core.Lane.Mode;
import dev.shunt.core.support.Detour;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends each frequent call of either front end by the shortest way that its mode allows. The
 * application's threads run this more than any other code of the agent's, so every JVM compiles it:
 * all that it does not need each time lies behind a {@link Detour}.
 */
public final class Router {
  private final Layers layers;

  private final Detour<TcpSocket> reading =
      new Detour<>() {
        @Override
        protected long run(TcpSocket socket, long length) throws IOException {
          return layers.top().read(socket, socket.input, 0, length);
        }
      };

  private final Detour<TcpSocket> writing =
      new Detour<>() {
        @Override
        protected long run(TcpSocket socket, long length) throws IOException {
          return length == 0 ? 0 : layers.top().write(socket, socket.output, 0, length);
        }
      };

  private final Detour<TcpSocket> awaitingInput =
      new Detour<>() {
        @Override
        protected long run(TcpSocket socket, long nanos) throws IOException {
          layers.top().await(socket, SocketCalls.POLL_IN, nanos, null);
          return 0;
        }
      };

  private final Detour<Selection> selecting =
      new Detour<>() {
        @Override
        protected long run(Selection selection, long timeoutMillis) throws IOException {
          layers.top().select(selection, timeoutMillis);
          return 0;
        }
      };

  public Router(Layers layers) {
    this.layers = layers;
  }

  /** The mode that holds for the direction's next call. */
  public Mode modeOf(Lane<?> lane) {
    return layers.allowsShortcuts() ? lane.mode() : Mode.LAYERS;
  }

  public long read(TcpSocket socket, long address, int length) throws IOException {
    Mode mode = modeOf(socket.received);
    long count = RingCalls.DECLINED;
    if (mode == Mode.RING) {
      count = socket.received.ring().readOnRing(address, length);
    } else if (mode == Mode.TCP) {
      count = countRead(socket, socket.real().read(address, length));
    }
    return count != RingCalls.DECLINED
        ? count
        : reading.take(socket, socket.input.wrap(address, length).length());
  }

  /** A scatter on the ring is rare, and goes down the layers. */
  public long readv(TcpSocket socket, long vector, int pieces) throws IOException {
    long count =
        modeOf(socket.received) == Mode.TCP
            ? countRead(socket, socket.real().readv(vector, pieces))
            : RingCalls.DECLINED;
    return count != RingCalls.DECLINED
        ? count
        : reading.take(socket, socket.input.wrapVector(vector, pieces).length());
  }

  public long write(TcpSocket socket, long address, int length) throws IOException {
    Mode mode = modeOf(socket.sent);
    if (mode == Mode.TCP) {
      return socket.sent.count(socket.real().write(address, length));
    }
    long count =
        mode == Mode.RING ? socket.sent.ring().writeOnRing(address, length) : RingCalls.DECLINED;
    return count != RingCalls.DECLINED
        ? count
        : writing.take(socket, socket.output.wrap(address, length).length());
  }

  public long writev(TcpSocket socket, long vector, int pieces) throws IOException {
    Mode mode = modeOf(socket.sent);
    if (mode == Mode.TCP) {
      return socket.sent.count(socket.real().writev(vector, pieces));
    }
    long count =
        mode == Mode.RING ? socket.sent.ring().gatherOnRing(vector, pieces) : RingCalls.DECLINED;
    return count != RingCalls.DECLINED
        ? count
        : writing.take(socket, socket.output.wrapVector(vector, pieces).length());
  }

  /** As {@link SocketCalls#await}. Returns false if the caller is to wait in the kernel itself. */
  public boolean await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    Mode mode = modeOf(socket.received);
    if (mode == Mode.TCP) {
      return false;
    }
    if (mode == Mode.RING
        && event == SocketCalls.POLL_IN
        && socket.received.ring().awaitOnRing(nanos, stillOpen)) {
      return true;
    }
    if (event == SocketCalls.POLL_IN && stillOpen == null) {
      awaitingInput.take(socket, nanos);
    } else {
      layers.top().await(socket, event, nanos, stillOpen);
    }
    return true;
  }

  /** Counts a select, and returns whether the caller is to make it in the kernel itself. */
  public boolean selectsOnTcp(Selection selection) {
    return layers.allowsShortcuts() && selection.countSelectOnTcp();
  }

  public void select(Selection selection, long timeoutMillis) throws IOException {
    RingCalls.Selector rings = selection.rings;
    if (rings != null && layers.allowsShortcuts()) {
      rings.select(timeoutMillis);
    } else {
      selecting.take(selection, timeoutMillis);
    }
  }

  /** Comes after the change. Any thread may call. */
  public void keyChanged(Registration key) {
    if (key.needsNoNotice && layers.allowsShortcuts()) {
      key.selection.noteChange(key);
    } else {
      layers.top().keyChanged(key);
    }
  }

  /** Only the layers can tell whether an end of stream is a reset. */
  private static long countRead(TcpSocket socket, long count) {
    return count == SocketCalls.END_OF_STREAM && socket.isEndInDoubt()
        ? RingCalls.DECLINED
        : socket.received.count(count);
  }
}
