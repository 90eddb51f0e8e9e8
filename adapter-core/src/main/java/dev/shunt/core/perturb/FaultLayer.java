package dev.shunt.core.perturb;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Host;
import dev.shunt.core.Layer;
import dev.shunt.core.Selection;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Memory;
import dev.shunt.core.request.Follower;
import dev.shunt.core.request.RequestParser;
import dev.shunt.core.request.SentRequests;
import dev.shunt.core.text.BuildTools;
import dev.shunt.core.text.Frames;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Holds the plans that are armed, and sends each socket's calls through those that apply to it. */
public final class FaultLayer extends Layer {
  private static final int SINK_BYTES = 64 << 10;

  /** Time for another thread to close a socket that the program has given up. */
  private static final long CLOSING_NANOS = 300_000_000;

  final Directory directory;
  private final RequestTap requests;

  private final Host host;
  private final Courier courier;
  private final FaultySelect selects;

  /** The oldest first. Replaced as a whole, under this monitor. */
  private volatile List<FaultPlan> plans = List.of();

  private long lastSerial;
  private volatile boolean expectsPlans;

  public FaultLayer(SocketCalls next, Host host) {
    this(new RequestTap(next), host);
  }

  private FaultLayer(RequestTap requests, Host host) {
    super(requests);
    this.requests = requests;
    this.selects = new FaultySelect(requests);
    this.directory = new Directory(host);
    this.host = host;
    this.courier = new Courier(host);
  }

  /** From now on a blocking read waits outside the plans, so that it meets one armed meanwhile. */
  public void expectPlans() {
    expectsPlans = true;
  }

  /** Follows the requests of dialled connections from now on. */
  public void followRequests(RequestParser.Factory parsers) {
    // A request's write can begin a hold while another thread waits for input.
    expectPlans();
    requests.begin(parsers);
  }

  public SentRequests sentRequests() {
    return requests.sent;
  }

  /** Lets a close that is under way get into the trace, where its absence would mean a leak. */
  public void awaitClose(FaultPlan plan) {
    TcpSocket socket = plan.lastBroken();
    for (long start = System.nanoTime();
        socket != null
            && host.sockets().get(socket.number) == socket
            && System.nanoTime() - start < CLOSING_NANOS; ) {
      Pause.unpinned(FaultyConnection.HOLD_STEP_NANOS);
    }
  }

  /** The plan applies to open connections too. */
  public synchronized void arm(FaultPlan plan) {
    plan.serial = ++lastSerial;
    List<FaultPlan> armed = new ArrayList<>(plans);
    armed.add(plan);
    plans = armed;
    for (TcpSocket socket : host.sockets().snapshot()) {
      // One that has made no call yet may be a build tool's, unless the user has named it.
      if (socket.isEstablished()
          && plan.actsAtOnce(new Parties(directory, socket), Enrolment.find(socket) == null)) {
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
      Enrolment enrolment = Enrolment.find(socket);
      if (enrolment != null) {
        enrolment.lift(plan);
      }
    }
  }

  /** Resets every connection that was made or used under the plan, to free its waiters. */
  public void abortConnections(FaultPlan plan) {
    for (TcpSocket socket : host.sockets().snapshot()) {
      try {
        Enrolment enrolment = Enrolment.find(socket);
        if (enrolment != null) {
          enrolment.abortIfUsedUnder(plan, callsOf(socket));
        }
      } catch (IOException endedMeanwhile) {
        // Then nobody waits on it.
      }
    }
  }

  @Override
  public void listen(TcpSocket socket, int backlog) throws IOException {
    enrolCaller(socket).noteMaker();
    next.listen(socket, backlog);
  }

  @Override
  public int connect(TcpSocket socket, ProtocolFamily family, InetSocketAddress peer)
      throws IOException {
    Enrolment enrolment = enrolCaller(socket);
    enrolment.noteMaker();
    requests.followerOf(enrolment, socket, directory);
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
    SocketCalls calls = catchUp(socket, false);
    Enrolment enrolment = enrolCaller(socket);
    Follower follower = requests.followerOf(enrolment, socket, directory);
    if (follower == null) {
      return calls.write(socket, from, offset, length);
    }
    enrolment.meet(follower.offer(from, offset, length));
    long count = calls.write(socket, from, offset, length);
    follower.wrote(count);
    return count;
  }

  @Override
  public long transfer(TcpSocket socket, FileSource file, long position, long length)
      throws IOException {
    long count = catchUp(socket, false).transfer(socket, file, position, length);
    Enrolment enrolment = enrolCaller(socket);
    Follower follower = enrolment.follower;
    if (follower != null) {
      enrolment.meet(follower.sentFile(count));
    }
    return count;
  }

  @Override
  public boolean plaintext(TcpSocket socket, boolean sent, byte[] bytes) throws IOException {
    Enrolment enrolment = enrolCaller(socket);
    if (enrolment.isClosing()) {
      // TLS can still have bytes to give, when the number may be another socket's.
      return true;
    }
    SocketCalls calls = catchUp(socket, false);
    Follower follower = sent ? requests.followerOf(enrolment, socket, directory) : null;
    if (follower != null) {
      enrolment.meet(follower.offerPlaintext(bytes));
    }
    return calls.plaintext(socket, sent, bytes);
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
    directory.closing(socket);
    next.close(socket);
  }

  @Override
  public void exiting() {
    if (host.journal() != null && !plans.isEmpty()) {
      awaitClose(plans.get(0));
    }
    courier.exiting();
    next.exiting();
  }

  @Override
  public void select(Selection selection, long timeoutMillis) throws IOException {
    selects.select(selection, timeoutMillis);
  }

  @Override
  public boolean wakeUp(Selection selection) {
    selection.wokenDuringFault = true;
    return next.wakeUp(selection);
  }

  FaultyConnection connectionOn(
      @Nullable FaultyConnection beneath, Enrolment enrolment, TcpSocket socket, Dice dice) {
    Pushback below =
        new Pushback(beneath == null ? next : beneath, socket, host.memory(), selects.pushedBack);
    return new FaultyConnection(beneath, below, courier, dice, enrolment);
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

  /** A connection takes its turn in a plan's numbering when it is made, or else when first used. */
  private SocketCalls catchUp(TcpSocket socket, boolean isNew) {
    enrolCaller(socket).catchUp(plans, isNew);
    return callsOf(socket);
  }

  private SocketCalls callsOf(TcpSocket socket) {
    FaultyConnection top = topOf(socket);
    return top == null ? next : top;
  }

  static @Nullable FaultyConnection topOf(@Nullable TcpSocket socket) {
    Enrolment known = Enrolment.find(socket);
    return known == null ? null : known.top();
  }

  /** The first caller tells whose connection it is. */
  private Enrolment enrolCaller(TcpSocket socket) {
    Enrolment known = Enrolment.find(socket);
    return known != null
        ? known
        : enrol(socket, BuildTools.isCaller(Frames.current(), host.options().name));
  }

  private Enrolment enrol(TcpSocket socket, boolean isBuildTools) {
    return Enrolment.of(this, socket, isBuildTools);
  }
}
