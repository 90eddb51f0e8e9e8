package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Layer;
import dev.shunt.core.ReadyKeys;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Injects faults into the connections that a rule applies to, and forwards the rest. */
public final class FaultLayer extends Layer {
  /** Marks a socket that has had its turn in the numbering, and that no rule applies to. */
  private static final Object SPARED = new Object();

  private final Host host;
  private final FaultPlan plan;

  public FaultLayer(SocketCalls next, Host host) {
    super(next);
    this.host = host;
    this.plan = new FaultPlan(host);
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    FaultyConnection faulty = enrol(socket, true);
    return faulty == null
        ? next.connect(socket, family, peer)
        : faulty.connecting.connect(family, peer);
  }

  @Override
  public boolean finishConnect(TcpSocket socket) throws IOException {
    return socket.faultState instanceof FaultyConnection faulty
        ? faulty.connecting.finish()
        : next.finishConnect(socket);
  }

  @Override
  public void established(TcpSocket socket) {
    enrol(socket, false);
    next.established(socket);
  }

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    return socket.faultState instanceof FaultyConnection faulty
        ? faulty.read(into, offset, length)
        : next.read(socket, into, offset, length);
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    return socket.faultState instanceof FaultyConnection faulty
        ? faulty.write(from, offset, length)
        : next.write(socket, from, offset, length);
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    return socket.faultState instanceof FaultyConnection faulty
        ? faulty.transfer(file, position, length)
        : next.transfer(socket, file, position, length);
  }

  @Override
  public int available(TcpSocket socket) throws IOException {
    return socket.faultState instanceof FaultyConnection faulty
        ? faulty.available()
        : next.available(socket);
  }

  @Override
  public void await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    if (socket.faultState instanceof FaultyConnection faulty) {
      faulty.await(event, nanos, stillOpen);
    } else {
      next.await(socket, event, nanos, stillOpen);
    }
  }

  @Override
  public void setOption(
      TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    if (socket.faultState instanceof FaultyConnection faulty) {
      faulty.splitter.nagle.setOption(family, option, value);
    } else {
      next.setOption(socket, family, option, value);
    }
  }

  @Override
  public Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    return socket.faultState instanceof FaultyConnection faulty
        ? faulty.splitter.nagle.getOption(family, option)
        : next.getOption(socket, family, option);
  }

  @Override
  public void shutdown(TcpSocket socket, int direction) throws IOException {
    next.shutdown(socket, direction);
    if (socket.faultState instanceof FaultyConnection faulty) {
      faulty.shutdown(direction);
    }
  }

  @Override
  public void closing(TcpSocket socket) {
    abandon(socket);
    next.closing(socket);
  }

  @Override
  public void close(TcpSocket socket) throws IOException {
    abandon(socket);
    next.close(socket);
  }

  /** The kernel keeps reporting a hidden event, so the rest of the wait is spent in steps. */
  @Override
  public void select(Selection selection, long timeoutMillis) throws IOException {
    long start = System.nanoTime();
    try {
      for (long left = timeoutMillis; ; ) {
        next.select(selection, left);
        boolean hidSome = hideHeldEvents(selection.ready());
        if (!hidSome
            || left == 0
            || selection.ready().size() > 0
            || selection.wokenDuringFault
            || Thread.currentThread().isInterrupted()) {
          return;
        }
        Pause.unpinned(FaultyConnection.HOLD_STEP_NANOS);
        long spentMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        left = timeoutMillis < 0 ? -1 : Math.max(0, timeoutMillis - spentMillis);
      }
    } finally {
      selection.wokenDuringFault = false;
    }
  }

  @Override
  public boolean wakeUp(Selection selection) {
    selection.wokenDuringFault = true;
    return next.wakeUp(selection);
  }

  @Override
  public void exiting() {
    plan.reportUnfired();
    next.exiting();
  }

  private static boolean hideHeldEvents(ReadyKeys ready) throws IOException {
    boolean hidSome = false;
    for (int i = ready.size() - 1; i >= 0; i--) {
      TcpSocket socket = ready.key(i).socket;
      if (socket != null && socket.faultState instanceof FaultyConnection faulty) {
        int hidden = faulty.hiddenEvents(ready.events(i));
        hidSome |= hidden != 0;
        ready.removeEvents(i, hidden);
      }
    }
    return hidSome;
  }

  /** A retried connect, and the news that it succeeded, find the socket already enrolled. */
  private @Nullable FaultyConnection enrol(TcpSocket socket, boolean dialling) {
    if (socket.faultState == null) {
      Dice dice = plan.diceFor(socket, dialling);
      socket.faultState = dice.isEmpty() ? SPARED : new FaultyConnection(next, host, socket, dice);
    }
    return socket.faultState instanceof FaultyConnection faulty ? faulty : null;
  }

  private static void abandon(TcpSocket socket) {
    if (socket.faultState instanceof FaultyConnection faulty) {
      faulty.closing();
    }
  }
}
