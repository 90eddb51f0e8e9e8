package dev.shunt.core.shm.pairing;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import dev.shunt.core.shm.memory.Keeper;
import dev.shunt.core.shm.memory.Segment;
import dev.shunt.core.shm.memory.SpareSearch;
import dev.shunt.core.shm.memory.Store;
import dev.shunt.core.shm.memory.Usage;
import dev.shunt.core.shm.ring.Duplex;
import dev.shunt.core.support.Log;
import dev.shunt.core.text.Text;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One connection's way to a segment and back, as the state machine that {@code docs/protocol.md}
 * gives. It never waits: a read, a write or the keeper takes it a step further, if it can.
 */
public final class Pairing implements Keeper.Holder {
  /** Hears of each step, under the pairing's monitor. */
  public interface Listener {
    /** Null once paired. */
    void showReason(@Nullable TcpReason reason);

    /** Comes at each tick while it has a segment, and when that is gone. */
    void showUse();
  }

  private enum State {
    /** It waits to get busy, or for a spare. */
    QUIET,
    /** A client has offered a spare. */
    PROPOSED,
    /** It has offered a new segment. */
    OFFERED,
    /** It has said yes to the peer's offer, and waits to hear the same. */
    JOINED,
    /** Its offer has expired, so it only looks for the peer's now and then. */
    LOOKING,
    /** One end lacks memory, so it waits before it starts again. */
    NO_ROOM,
    /** The rings are attached. */
    PAIRED,
    /** The rings are retired, but a thread or their unread bytes still hold them. */
    LEAVING,
    /** It has no segment, and never will. */
    ON_TCP,
    /** The socket is closing, and whatever it holds stays until it has closed. */
    CLOSING
  }

  private static final int MAX_ATTEMPTS = 4;

  private static final int CALLS_PER_OBSERVATION = 16;
  private static final int PROMPT_STEPS = 16;
  private static final int MAX_CALLS_PER_STEP = 256;

  // An end with no room looks again at these later steps, to tell a peer that has offered since.
  private static final int SECOND_LOOK = 4;
  private static final int LAST_LOOK = 64;

  private static final long OFFER_NANOS = 10_000_000_000L;
  private static final long LOOK_NANOS = 1_000_000_000;
  private static final long NO_ROOM_NANOS = 5_000_000_000L;

  private final Host host;
  private final MeetingPlace place;
  private final Store store;
  private final TcpSocket socket;
  private final Duplex duplex;
  private final BusyMeter meter;
  private final Listener listener;
  private final Identity identity;

  private volatile State state = State.QUIET;

  /** Why it is on TCP, or is leaving the ring. */
  private TcpReason reason = TcpReason.NOT_BUSY;

  /** In this state. It is read without the monitor too, where an old value does no harm. */
  private long steps;

  /** When this state's wait is over. */
  private volatile long deadline;

  /** Null unless the connection's server had a segment when it began. */
  private volatile @Nullable SpareSearch spareSearch;

  /** Made late, as most connections never get busy. */
  private @Nullable Handshake handshake;

  /** Null unless it has a segment. */
  private @Nullable Usage usage;

  private int attempts;
  private boolean everPaired;

  public Pairing(
      Host host,
      MeetingPlace place,
      Store store,
      TcpSocket socket,
      Duplex duplex,
      BusyMeter meter,
      Listener listener) {
    this.host = host;
    this.place = place;
    this.store = store;
    this.socket = socket;
    this.duplex = duplex;
    this.meter = meter;
    this.listener = listener;
    this.identity = new Identity(host, place, socket);
    if (host.options().pair == Options.Pair.NEVER) {
      state = State.ON_TCP;
      reason = TcpReason.PAIR_NEVER;
    }
  }

  /** Comes before the connect. */
  public synchronized void dialling() {
    if (state == State.QUIET && !socket.isAsynchronous()) {
      identity.dialling();
    }
  }

  /**
   * The socket has connected, or has come back from a redirect. Returns its reason, as far as that
   * costs nothing to tell.
   */
  public synchronized TcpReason begin() {
    if (socket.displaced != null) {
      state = State.ON_TCP;
      reason = TcpReason.REDIRECTED;
    } else if (reason == TcpReason.REDIRECTED) {
      reason = TcpReason.NEEDS_TCP;
    }
    if (state != State.QUIET) {
      return reason;
    }
    identity.connected();
    if (store.mayHaveSpareFor(socket)) {
      spareSearch = store.searchFor(socket, identity.stamp());
    }
    return identity.isClearlyLocal() ? TcpReason.NOT_BUSY : TcpReason.REMOTE_PEER;
  }

  /** Called before a read or write, until there is a ring. */
  public void advance() {
    boolean due =
        switch (state) {
          case QUIET -> {
            meter.observe(socket.tcpCalls(), socket.tcpCallBytes());
            yield findsSpare() || meter.isBusy();
          }
          case PROPOSED, OFFERED, JOINED, NO_ROOM, LEAVING -> true;
          case LOOKING -> isOverdue();
          case PAIRED, ON_TCP, CLOSING -> false;
        };
    if (due && host.hasHeapToSpare()) {
      step();
    }
  }

  /** How many reads, or writes, may go by before the next {@link #advance}. */
  public long callsToSpare() {
    SpareSearch search = spareSearch;
    boolean prompt =
        host.options().pair == Options.Pair.ALWAYS || (search != null && search.goesOn());
    return switch (state) {
      case QUIET -> prompt ? 0 : CALLS_PER_OBSERVATION;
      // A peer with an agent answers within a few steps, and one without never does.
      case PROPOSED, OFFERED, JOINED, NO_ROOM ->
          prompt ? 0 : Math.min(steps / PROMPT_STEPS, MAX_CALLS_PER_STEP);
      case LOOKING -> MAX_CALLS_PER_STEP;
      case PAIRED, LEAVING -> 0;
      case ON_TCP, CLOSING -> Integer.MAX_VALUE;
    };
  }

  public synchronized boolean hasPaired() {
    return everPaired;
  }

  /** Why no byte has crossed a ring; null if one has. */
  public synchronized @Nullable TcpReason reason() {
    if (hasUsedRing()) {
      return null;
    }
    if (everPaired && reason != TcpReason.DESCRIPTOR_TAKEN) {
      return TcpReason.NOT_PAYING;
    }
    return reason != TcpReason.NOT_BUSY
        ? reason
        : Objects.requireNonNullElse(identity.plainObstacle(), reason);
  }

  /** A gate has been retired. If that was to leave the rings, this end does so too. */
  public synchronized void followPeer() {
    if (state == State.PAIRED && duplex.isRefuted()) {
      everPaired = hasUsedRing();
      leave(TcpReason.AMBIGUOUS_ADDRESS);
    } else if (state == State.PAIRED && segment().isGivenBack()) {
      leave(TcpReason.IDLE);
    }
  }

  @Override
  public synchronized void tick(long idleTicks) {
    Usage used = usage;
    if (used == null || state == State.CLOSING) {
      return;
    }
    used.tick();
    listener.showUse();
    followPeer();
    boolean neglected = hasRings() && used.hasNeglectedBytes();
    if (neglected) {
      segment().giveBack();
      duplex.door.recall();
    }
    if (state == State.LEAVING) {
      finishLeaving();
    } else if (state == State.PAIRED && (neglected || used.isIdleFor(idleTicks))) {
      leave(TcpReason.IDLE);
    } else if (used.isIdleFor(idleTicks) && usage != null) {
      handshake().abandon();
      restart();
    }
  }

  /** The application is about to get the descriptor, so every byte must go through the kernel. */
  public synchronized void expose() {
    switch (state) {
      case PAIRED, LEAVING -> {
        segment().giveBack();
        duplex.door.recall();
        duplex.outbound.resend();
        duplex.outbound.retire();
        leave(TcpReason.DESCRIPTOR_TAKEN);
      }
      case QUIET, PROPOSED, OFFERED, JOINED, LOOKING, NO_ROOM -> {
        abandon();
        enter(State.ON_TCP, TcpReason.DESCRIPTOR_TAKEN);
      }
      case ON_TCP, CLOSING -> {}
    }
  }

  /** Fails the connection if its ring still holds bytes. The monitor keeps a close out. */
  public synchronized void failIfStranded(String cause) {
    if (state == State.LEAVING && duplex.door.holdsBytes()) {
      duplex.fail(cause);
    }
  }

  /** Withdraws from a pairing that is not complete. */
  public synchronized void giveUp() {
    if (state != State.PAIRED && state != State.LEAVING && state != State.CLOSING && abandon()) {
      reason = TcpReason.CLOSED;
    }
    state = State.CLOSING;
  }

  /** Comes after {@link #giveUp}. No thread may be using the rings. */
  public synchronized void release() {
    identity.closed();
    if (handshake != null) {
      listener.showUse();
      boolean fruitful = Usage.isFruitful(duplex);
      if (fruitful && handshake.holding.isBorrowed()) {
        meter.usedSpare();
      }
      handshake.holding.passOn(fruitful);
      store.keeper.remove(this);
    }
  }

  private synchronized void step() {
    steps++;
    try {
      switch (state) {
        case QUIET -> stepWhileQuiet();
        case OFFERED -> stepWhileOffered();
        case PROPOSED, JOINED -> awaitAnswer();
        case LOOKING -> {
          deadline = host.nanoTime() + LOOK_NANOS;
          follow(handshake().look(true));
        }
        case NO_ROOM -> stepWithoutRoom();
        case LEAVING -> finishLeaving();
        case PAIRED, ON_TCP, CLOSING -> {}
      }
    } catch (IOException | RuntimeException trouble) {
      stopFor(trouble);
    } catch (OutOfMemoryError | NoClassDefFoundError shortage) {
      // The move may be half done, so what it has mapped stays until the connection closes.
      if (!hasRings()) {
        state = State.ON_TCP;
        reason = TcpReason.HEAP_FULL;
        listener.showReason(reason);
        place.noteFullHeap();
      }
    }
  }

  private void stepWhileQuiet() throws IOException {
    TcpReason obstacle = identity.obstacle();
    if (obstacle != null) {
      enter(State.ON_TCP, obstacle);
      return;
    }
    borrowIfFound();
    while (state == State.QUIET && meter.isBusy()) {
      reason = reason == TcpReason.AMBIGUOUS_ADDRESS ? reason : TcpReason.NO_ANSWER;
      if (++attempts > MAX_ATTEMPTS) {
        enter(State.ON_TCP, reason);
      } else {
        follow(handshake().meet(meter.isBulk()));
      }
    }
  }

  /** If a server has made an offer of its own, its client's proposal comes first. */
  private void stepWhileOffered() {
    follow(handshake().takeAnswer());
    if (state == State.OFFERED && socket.isAccepted()) {
      borrowIfFound();
    }
    if (state == State.OFFERED && isOverdue()) {
      handshake().abandon();
      enter(State.LOOKING, "withdrew its offer");
    }
  }

  private void awaitAnswer() {
    follow(handshake().takeAnswer());
    if (state == State.PROPOSED && Objects.requireNonNull(spareSearch).isAnswerOverdue()) {
      handshake().abandon();
      enter(State.QUIET, "withdrew its offer");
    }
  }

  private void stepWithoutRoom() throws IOException {
    if (isOverdue()) {
      restart();
    } else if ((steps == SECOND_LOOK || steps == LAST_LOOK)
        && handshake().look(false) != Handshake.Result.NOTHING) {
      handshake().refuse(Segment.NO_ROOM);
    }
  }

  private void borrowIfFound() {
    SpareSearch search = spareSearch;
    if (search != null && search.findsOne()) {
      follow(handshake().borrow(search));
    }
  }

  private void follow(Handshake.Result result) {
    switch (result) {
      case NOTHING, TRY_AGAIN -> {}
      // The true peer's offer may still be found, after this and after the next.
      case MET_STRANGER -> enter(state, TcpReason.AMBIGUOUS_ADDRESS);
      case ANSWERER_GONE -> refuse(State.QUIET, TcpReason.CLOSED);
      case OFFERED -> {
        deadline = host.nanoTime() + OFFER_NANOS;
        enter(State.OFFERED, "offered");
      }
      case PROPOSED -> enter(State.PROPOSED, "offered a spare");
      case JOINED -> enter(State.JOINED, "joined");
      case AGREED -> attach();
      case NO_ROOM -> refuse(State.NO_ROOM, TcpReason.NO_ROOM);
      case TURNED_DOWN -> refuse(State.ON_TCP, TcpReason.AMBIGUOUS_ADDRESS);
      case OTHER_VERSION -> refuse(State.ON_TCP, TcpReason.OTHER_VERSION);
      case DISCONNECTED -> refuse(State.ON_TCP, TcpReason.CLOSED);
      case DAMAGED -> refuse(State.ON_TCP, TcpReason.DAMAGED);
    }
  }

  /** The state changes first, so that no later trouble can unmap what is attached. */
  private void attach() {
    Segment agreed = segment();
    state = State.PAIRED;
    everPaired = true;
    spareSearch = null;
    long peerPid = agreed.peerPid();
    duplex.attach(agreed.ring(true), agreed.ring(false), peerPid == place.pid() ? 0 : peerPid);
    enter(State.PAIRED, "paired");
  }

  private void leave(TcpReason why) {
    state = State.LEAVING;
    reason = why;
    segment().giveBack();
    finishLeaving();
  }

  private void finishLeaving() {
    if (duplex.letGo()) {
      handshake().holding.release();
      listener.showUse();
      if (reason == TcpReason.IDLE) {
        restart();
      } else {
        enter(State.ON_TCP, reason);
      }
    }
  }

  private void restart() {
    meter.restart(socket.tcpCalls(), socket.tcpCallBytes());
    attempts = 0;
    enter(State.QUIET, reason);
  }

  private void stopFor(Exception trouble) {
    if (hasRings()) {
      host.log().log(Log.Level.DEBUG, "after pairing: " + Text.causeOf(trouble));
      return;
    }
    host.log()
        .stayingOnTcp("cannot use shm-dir " + host.options().shmDir + ": " + Text.causeOf(trouble));
    if (store.budget.isFull()) {
      refuse(State.NO_ROOM, TcpReason.NO_ROOM);
    } else {
      refuse(State.ON_TCP, TcpReason.NO_SHM_DIR);
    }
  }

  private void refuse(State next, TcpReason why) {
    handshake().refuse(why == TcpReason.NO_ROOM ? Segment.NO_ROOM : Segment.GONE);
    deadline = host.nanoTime() + NO_ROOM_NANOS;
    enter(next, why);
  }

  private boolean hasUsedRing() {
    return socket.received.ringBytes() + socket.sent.ringBytes() > 0;
  }

  private boolean abandon() {
    return handshake != null && handshake.abandon();
  }

  private void enter(State next, TcpReason why) {
    reason = why;
    enter(next, why.describe());
  }

  private void enter(State next, String step) {
    state = next;
    steps = 0;
    if (handshake != null && handshake.holding.segment() != null) {
      usage = new Usage(duplex, host.options().contactNanos);
      store.keeper.add(this);
    } else if (usage != null) {
      usage = null;
      store.keeper.remove(this);
    }
    listener.showReason(next == State.PAIRED ? null : reason);
    if (socket.isEstablished()) {
      note(step);
    }
  }

  private void note(String step) {
    Journal journal = host.journal();
    if (journal != null) {
      journal.pairing(socket, step);
    }
    if (host.log().isEnabled(Log.Level.DEBUG)) {
      String ends = Text.endpoint(socket.local()) + " with " + Text.endpoint(socket.peer());
      host.log().log(Log.Level.DEBUG, "pairing " + ends + ": " + step);
    }
  }

  private boolean hasRings() {
    return state == State.PAIRED || state == State.LEAVING;
  }

  private boolean isOverdue() {
    return host.nanoTime() - deadline >= 0;
  }

  private boolean findsSpare() {
    SpareSearch search = spareSearch;
    return search != null && search.findsOne();
  }

  private Segment segment() {
    return Objects.requireNonNull(handshake().holding.segment());
  }

  private Handshake handshake() {
    if (handshake == null) {
      handshake = new Handshake(host, place, store, socket, identity);
    }
    return handshake;
  }
}
