package dev.shunt.core.perturb;

import static dev.shunt.core.SocketCalls.POLL_OUT;
import static dev.shunt.core.SocketCalls.WOULD_BLOCK;

import dev.shunt.core.Kernel;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The faults of one socket's connect. */
final class ConnectFaults {
  /** How long a connect is given to complete "at once". */
  private static final long AT_ONCE_NANOS = 100_000_000;

  /** Linux gives up on a connect after so long. */
  private static final long SYN_NANOS = 127_000_000_000L;

  private record Attempt(ProtocolFamily family, InetSocketAddress peer) {}

  private final SocketCalls below;
  private final Kernel kernel;
  private final TcpSocket socket;
  private final Dice dice;

  private volatile long pendingUntil = System.nanoTime();
  private volatile boolean timingOut;

  /**
   * The connect that an outage keeps back. It is made when that ends, as TCP's next try would be.
   */
  private final AtomicReference<@Nullable Attempt> keptBack = new AtomicReference<>();

  private volatile @Nullable IOException failedOnResuming;

  ConnectFaults(SocketCalls below, Kernel kernel, TcpSocket socket, Dice dice) {
    this.below = below;
    this.kernel = kernel;
    this.socket = socket;
    this.dice = dice;
  }

  int connect(ProtocolFamily family, InetSocketAddress peer) throws IOException {
    if (fires(FaultKind.CONNECT_ABORTED) != null) {
      throw kernel.failure(socket, Kernel.Failure.CONNECT_ABORTED);
    }
    if (fires(FaultKind.CONNECT_REFUSED) != null) {
      // Nothing can listen on port 0, so this is a real refusal, and it stays on this host.
      String loopback = peer.getAddress() instanceof Inet4Address ? "127.0.0.1" : "::1";
      return below.connect(
          socket, family, new InetSocketAddress(InetAddress.getByName(loopback), 0));
    }
    FaultRule timeout = fires(FaultKind.CONNECT_TIMEOUT);
    if (timeout != null) {
      boolean heals = timeout.typedKind.isOutage();
      long left = dice.plan.nanosLeft(timeout);
      timingOut = !heals || left > SYN_NANOS;
      keptBack.set(heals ? new Attempt(family, peer) : null);
      pendingUntil = System.nanoTime() + (heals ? Math.min(left, SYN_NANOS) : left);
      if (dice.plan.isLifted()) {
        lift();
      }
      return socket.isBlocking() && finish() ? 1 : WOULD_BLOCK;
    }
    int result = below.connect(socket, family, peer);
    return result == WOULD_BLOCK && socket.isNonBlockingChannel() && !socket.isAsynchronous()
        ? hurryOrDelay()
        : result;
  }

  boolean finish() throws IOException {
    // Neither a blocking connect nor an asynchronous one can be told "not yet".
    while (pendingNanos() > 0 && (socket.isBlocking() || socket.isAsynchronous())) {
      Pause.forNanos(Math.min(pendingNanos(), FaultyConnection.HOLD_STEP_NANOS));
    }
    if (pendingNanos() > 0) {
      return false;
    }
    if (timingOut) {
      throw kernel.failure(socket, Kernel.Failure.CONNECT_TIMED_OUT);
    }
    if (resume() && socket.isAsynchronous()) {
      below.await(socket, POLL_OUT, 0, null);
    }
    IOException failure = failedOnResuming;
    if (failure != null) {
      throw failure;
    }
    return below.finishConnect(socket);
  }

  /**
   * Comes once nothing is pending. Returns whether it has now made the connect that was kept back.
   */
  boolean resume() {
    Attempt attempt = timingOut ? null : keptBack.getAndSet(null);
    try {
      if (attempt != null) {
        below.connect(socket, attempt.family, attempt.peer);
      }
    } catch (IOException failure) {
      failedOnResuming = failure;
    }
    return attempt != null;
  }

  /** How much longer the connect must seem to be pending. */
  long pendingNanos() {
    return Math.max(0, pendingUntil - System.nanoTime());
  }

  void lift() {
    if (keptBack.get() != null) {
      timingOut = false;
    }
    pendingUntil = System.nanoTime();
  }

  /** The socket is being closed. */
  void abandon() {
    if (keptBack.getAndSet(null) != null) {
      timingOut = true;
    }
    pendingUntil = System.nanoTime();
  }

  private int hurryOrDelay() throws IOException {
    FaultRule now = dice.forConnection(FaultKind.CONNECT_NOW, true);
    if (now != null) {
      below.await(socket, POLL_OUT, AT_ONCE_NANOS, null);
      return below.finishConnect(socket) && dice.fire(now, "") ? 1 : WOULD_BLOCK;
    }
    FaultRule late = fires(FaultKind.CONNECT_LATE);
    if (late != null) {
      pendingUntil = System.nanoTime() + late.nanos;
    }
    return WOULD_BLOCK;
  }

  private @Nullable FaultRule fires(FaultKind kind) {
    FaultRule rule = dice.forConnection(kind, true);
    boolean timed = kind == FaultKind.CONNECT_TIMEOUT || kind == FaultKind.CONNECT_LATE;
    return rule != null && dice.fire(rule, timed ? Dice.timeKey(rule) : "") ? rule : null;
  }
}
