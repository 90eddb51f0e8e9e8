package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Layer;
import dev.shunt.core.ReadyKeys;
import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Memory;
import dev.shunt.core.support.Attachment;
import dev.shunt.core.text.BuildTools;
import dev.shunt.core.text.Frames;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Holds the plans that are armed, and sends each socket's calls through those that apply to it. */
public final class FaultLayer extends Layer {
  private static final int SINK_BYTES = 64 << 10;
  private static final Attachment<Enrolment> ENROLMENT = new Attachment<>();

  private final Host host;
  private final Courier courier;
  private final Set<Pushback> pushedBack = ConcurrentHashMap.newKeySet();

  /** The oldest first. Replaced as a whole, under this monitor. */
  private volatile List<FaultPlan> plans = List.of();

  private long lastSerial;
  private volatile boolean expectsPlans;

  public FaultLayer(SocketCalls next, Host host) {
    super(next);
    this.host = host;
    this.courier = new Courier(host);
  }

  /** From now on a blocking read waits outside the plans, so that it meets one armed meanwhile. */
  public void expectPlans() {
    expectsPlans = true;
  }

  /** The plan applies to open connections too. */
  public synchronized void arm(FaultPlan plan) {
    plan.serial = ++lastSerial;
    List<FaultPlan> armed = new ArrayList<>(plans);
    armed.add(plan);
    plans = armed;
    for (TcpSocket socket : host.sockets().snapshot()) {
      // One that has made no call yet may be a build tool's, unless the user has named its port.
      if (socket.isEstablished() && plan.endsAtOnce(socket, ENROLMENT.find(socket) == null)) {
        try {
          enrol(socket, false).endIfDue(armed);
        } catch (IOException endedMeanwhile) {
          // Its next call finds that out.
        }
      }
    }
  }

  public synchronized void lift(FaultPlan plan) {
    plan.markLifted();
    List<FaultPlan> armed = new ArrayList<>(plans);
    armed.remove(plan);
    plans = armed;
    for (TcpSocket socket : host.sockets().snapshot()) {
      Enrolment enrolment = ENROLMENT.find(socket);
      if (enrolment != null) {
        enrolment.lift(plan);
      }
    }
  }

  /** Resets every connection that was made or used under the plan, to free its waiters. */
  public void abortConnections(FaultPlan plan) {
    for (TcpSocket socket : host.sockets().snapshot()) {
      try {
        Enrolment enrolment = ENROLMENT.find(socket);
        if (enrolment != null) {
          enrolment.abortIfUsedUnder(plan, callsOf(socket));
        }
      } catch (IOException endedMeanwhile) {
        // Then nobody waits on it.
      }
    }
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    return catchUp(socket, true).connect(socket, family, peer);
  }

  @Override
  public boolean finishConnect(TcpSocket socket) throws IOException {
    return callsOf(socket).finishConnect(socket);
  }

  @Override
  public void established(TcpSocket socket) {
    catchUp(socket, true).established(socket);
  }

  @Override
  public long read(TcpSocket socket, Buffers into, long offset, long length) throws IOException {
    if (expectsPlans && socket.isBlocking()) {
      awaitInput(socket);
    }
    return catchUp(socket, false).read(socket, into, offset, length);
  }

  @Override
  public long write(TcpSocket socket, Buffers from, long offset, long length) throws IOException {
    return catchUp(socket, false).write(socket, from, offset, length);
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    return catchUp(socket, false).transfer(socket, file, position, length);
  }

  @Override
  public boolean plaintext(TcpSocket socket, boolean sent, byte[] bytes) throws IOException {
    // TLS can still have bytes to give after the close, when the number may be another socket's.
    return enrolCaller(socket).isClosing() || catchUp(socket, false).plaintext(socket, sent, bytes);
  }

  @Override
  public int available(TcpSocket socket) throws IOException {
    return catchUp(socket, false).available(socket);
  }

  @Override
  public void await(TcpSocket socket, int event, long nanos, @Nullable BooleanSupplier stillOpen)
      throws IOException {
    callsOf(socket).await(socket, event, nanos, stillOpen);
  }

  @Override
  public void setOption(
      TcpSocket socket, ProtocolFamily family, SocketOption<?> option, Object value)
      throws IOException {
    callsOf(socket).setOption(socket, family, option, value);
  }

  @Override
  public Object getOption(TcpSocket socket, ProtocolFamily family, SocketOption<?> option)
      throws IOException {
    return callsOf(socket).getOption(socket, family, option);
  }

  @Override
  public void shutdown(TcpSocket socket, int direction) throws IOException {
    callsOf(socket).shutdown(socket, direction);
  }

  @Override
  public void closing(TcpSocket socket) {
    enrol(socket, false).closing();
    next.closing(socket);
  }

  @Override
  public void close(TcpSocket socket) throws IOException {
    Enrolment enrolment = enrol(socket, false);
    boolean dropsInput = !enrolment.isClosing() && enrolment.hidesInput();
    enrolment.closing();
    if (dropsInput) {
      dropInput(socket);
    }
    next.close(socket);
  }

  @Override
  public void exiting() {
    courier.exiting();
    next.exiting();
  }

  /** The kernel keeps reporting a hidden event, so the rest of the wait is spent in steps. */
  @Override
  public void select(Selection selection, long timeoutMillis) throws IOException {
    long start = System.nanoTime();
    try {
      for (long left = timeoutMillis; ; ) {
        List<Registration> unread = readersOfPushedBackBytes(selection);
        next.select(selection, unread.isEmpty() ? left : 0);
        for (Registration key : unread) {
          selection.ready().merge(key, POLL_IN);
        }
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

  FaultyConnection connectionOn(@Nullable FaultyConnection beneath, TcpSocket socket, Dice dice) {
    Pushback below =
        new Pushback(beneath == null ? next : beneath, socket, host.memory(), pushedBack);
    return new FaultyConnection(beneath, below, courier, dice);
  }

  /** A close with unread bytes would reset the peer. */
  private void dropInput(TcpSocket socket) {
    Memory.Region sink = host.memory().allocate(SINK_BYTES);
    try {
      long left = next.available(socket);
      for (long count = 1; left > 0 && count > 0; left -= count) {
        int wanted = (int) Math.min(left, SINK_BYTES);
        count = next.read(socket, socket.input.wrap(sink.address(), wanted), 0, wanted);
      }
    } catch (IOException endedAlready) {
      // Then the close changes nothing for the peer.
    } finally {
      sink.free();
    }
  }

  private void awaitInput(TcpSocket socket) throws IOException {
    Enrolment enrolment = enrolCaller(socket);
    while (!enrolment.isClosing()
        && callsOf(socket).available(socket) == 0
        && !host.kernel().isReadable(socket)) {
      callsOf(socket).await(socket, POLL_IN, 0, null);
    }
  }

  private List<Registration> readersOfPushedBackBytes(Selection selection) {
    List<Registration> readers = new ArrayList<>();
    for (Pushback pushback : pushedBack) {
      for (Registration key : pushback.socket.registrations()) {
        if (key.selection == selection
            && key.isValid()
            && (key.interests() & SelectionKey.OP_READ) != 0) {
          readers.add(key);
        }
      }
    }
    return readers;
  }

  private static boolean hideHeldEvents(ReadyKeys ready) throws IOException {
    boolean hidSome = false;
    for (int i = ready.size() - 1; i >= 0; i--) {
      int hidden = 0;
      for (FaultyConnection faulty = topOf(ready.key(i).socket);
          faulty != null;
          faulty = faulty.beneath) {
        hidden |= faulty.hiddenEvents(ready.events(i));
      }
      hidSome |= hidden != 0;
      ready.removeEvents(i, hidden);
    }
    return hidSome;
  }

  /** A connection takes its turn in a plan's numbering when it is made, or else when first used. */
  private SocketCalls catchUp(TcpSocket socket, boolean isNew) {
    enrolCaller(socket).catchUp(plans, isNew);
    return callsOf(socket);
  }

  private SocketCalls callsOf(TcpSocket socket) {
    FaultyConnection top = topOf(socket);
    return top == null ? next : top;
  }

  private static @Nullable FaultyConnection topOf(@Nullable TcpSocket socket) {
    Enrolment known = socket == null ? null : ENROLMENT.find(socket);
    return known == null ? null : known.top();
  }

  /** The first caller tells whose connection it is. */
  private Enrolment enrolCaller(TcpSocket socket) {
    Enrolment known = ENROLMENT.find(socket);
    return known != null
        ? known
        : enrol(socket, BuildTools.isCaller(Frames.current(), host.options().name));
  }

  private Enrolment enrol(TcpSocket socket, boolean isBuildTools) {
    synchronized (socket) {
      Enrolment known = ENROLMENT.find(socket);
      if (known != null) {
        return known;
      }
      Enrolment enrolment = new Enrolment(this, socket, isBuildTools);
      ENROLMENT.attach(socket, enrolment);
      return enrolment;
    }
  }
}
