package dev.shunt.core.shm.pairing;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.Log;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.Text;
import dev.shunt.core.options.Options;
import dev.shunt.core.shm.ring.Duplex;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One connection's search for its peer's agent: when to make the next move of its {@link
 * Handshake}, when to start again, and why it is on TCP. It never waits: a read or write takes it a
 * step further, if it can.
 */
public final class Pairing {
  /** Hears of each step, under the pairing's monitor. */
  public interface Listener {
    /** Null once paired. */
    void showReason(@Nullable TcpReason reason);
  }

  private static final int MAX_ATTEMPTS = 4;

  private static final int CALLS_PER_OBSERVATION = 16;
  private static final int PROMPT_STEPS = 16;
  private static final int MAX_CALLS_PER_STEP = 256;

  // An end with no room looks again at these later steps, to tell a peer that has offered since.
  private static final int SECOND_LOOK = 4;
  private static final int LAST_LOOK = 64;

  /** An offer is withdrawn after so long. A peer that gets busy later makes its own. */
  private static final long OFFER_NANOS = 10_000_000_000L;

  /** How often an end then looks for that. */
  private static final long LOOK_NANOS = 1_000_000_000;

  /** And how long one without room waits before it starts again. */
  private static final long NO_ROOM_NANOS = 5_000_000_000L;

  /** A connection with fewer calls has had no use of its segment. */
  private static final int FRUITFUL_CALLS = 32;

  private final Host host;
  private final MeetingPlace place;
  private final TcpSocket socket;
  private final Duplex duplex;
  private final BusyMeter meter;
  private final Listener listener;

  private volatile boolean settled;
  private @Nullable TcpReason reason = TcpReason.NOT_BUSY;

  // Made late, as most connections never get busy.
  private @Nullable Eligibility eligibility;
  private @Nullable Handshake handshake;

  /** Read without the monitor too, where an old value does no harm. */
  private long steps;

  /** Whether an offer of this end has expired. Until {@link #nextMove}, calls then cost nothing. */
  private volatile boolean onlyLooks;

  /** When the offer expires, or the next look or try is due. */
  private volatile long nextMove;

  /** Null unless the connection's server had a segment when it began. */
  private volatile @Nullable SpareSearch spareSearch;

  /** The handshake is on a spare, and goes on whether or not the connection is busy. */
  private volatile boolean borrowing;

  /** The rings are being given back, but a thread or their unread bytes still hold them. */
  private volatile boolean leaving;

  private boolean ended;
  private boolean everPaired;

  private int attempts;
  private boolean lacksRoom;
  private int stepsWithoutRoom;

  public Pairing(
      Host host,
      MeetingPlace place,
      TcpSocket socket,
      Duplex duplex,
      BusyMeter meter,
      Listener listener) {
    this.host = host;
    this.place = place;
    this.socket = socket;
    this.duplex = duplex;
    this.meter = meter;
    this.listener = listener;
    if (host.options().pair == Options.Pair.NEVER) {
      settled = true;
      reason = TcpReason.PAIR_NEVER;
    }
  }

  /** Called before a read or write, until there is a ring. */
  public void advance() {
    if (leaving || (settled && reason == TcpReason.NO_ROOM && host.nanoTime() - nextMove >= 0)) {
      resume();
    }
    if (settled || (onlyLooks && host.nanoTime() - nextMove < 0)) {
      return;
    }
    meter.observe(socket.tcpCalls(), socket.tcpCallBytes());
    if ((findsSpare() || borrowing || meter.isBusy()) && host.hasHeapToSpare()) {
      step();
    }
  }

  /** How many reads, or writes, may go by before the next {@link #advance}. */
  public long callsToSpare() {
    if (settled) {
      return reason == null
          ? 0
          : reason == TcpReason.NO_ROOM ? MAX_CALLS_PER_STEP : Integer.MAX_VALUE;
    }
    if (onlyLooks) {
      return MAX_CALLS_PER_STEP;
    }
    SpareSearch search = spareSearch;
    if (host.options().pair == Options.Pair.ALWAYS
        || borrowing
        || (search != null && search.goesOn())) {
      return 0;
    }
    // A peer with an agent answers within a few steps, and one without never does.
    return steps == 0 ? CALLS_PER_OBSERVATION : Math.min(steps / PROMPT_STEPS, MAX_CALLS_PER_STEP);
  }

  /**
   * The socket has connected. Returns its reason, as far as can be told without asking the kernel.
   */
  public synchronized TcpReason begin() {
    if (socket.displaced != null) {
      settled = true;
      reason = TcpReason.REDIRECTED;
      return reason;
    }
    if (reason == TcpReason.PAIR_NEVER) {
      return reason;
    }
    Spares.Shelf shelf = place.spares.shelfFor(socket);
    spareSearch = shelf == null ? null : new SpareSearch(place.spares, shelf, socket);
    return Endpoints.isClearlyLocal(socket) ? TcpReason.NOT_BUSY : TcpReason.REMOTE_PEER;
  }

  public synchronized boolean hasPaired() {
    return everPaired;
  }

  /** Null if it has ever paired. */
  public synchronized @Nullable TcpReason reason() {
    if (everPaired) {
      return null;
    }
    if (reason != TcpReason.NOT_BUSY) {
      return reason;
    }
    TcpReason obstacle = eligibility().plainObstacle();
    return obstacle != null ? obstacle : reason;
  }

  /** Withdraws from a pairing that is not complete. */
  public synchronized void giveUp() {
    if (!settled && handshake != null && handshake.abandon()) {
      reason = TcpReason.CLOSED;
    }
    settled = true;
    ended = true;
  }

  /** Comes after {@link #giveUp}. No thread may be using the rings. */
  public synchronized void release() {
    if (handshake != null) {
      boolean fruitful = duplex.calls() >= FRUITFUL_CALLS;
      if (fruitful && handshake.hasBorrowed()) {
        meter.usedSpare();
      }
      handshake.finish(fruitful);
      place.keeper.remove(this);
    }
  }

  /** A gate has been retired. If the peer has given the rings back, this end does so too. */
  public synchronized void followPeer() {
    if (!ended && reason == null && handshake().isGivenBack()) {
      leaving = true;
      resume();
      if (leaving) {
        place.keeper.wake();
      }
    }
  }

  /**
   * Called at each of the keeper's ticks. Returns whether giving back has begun, and is unfinished.
   */
  public synchronized boolean giveBackIfIdle(int ticks) {
    int idleTicks = meter.countIdleTicks(duplex.calls());
    if (ended || !handshake().holdsSegment()) {
      place.keeper.remove(this);
      return false;
    }
    if (handshake().isGivenBack() || (idleTicks >= ticks && handshake().announceGivingBack())) {
      if (reason == null) {
        leaving = true;
        resume();
      } else if (!settled) {
        handshake().abandon();
        restart();
      }
    }
    return leaving;
  }

  /** Starts again, if the rings have been let go or there may be room by now. */
  private synchronized void resume() {
    if (ended) {
      return;
    }
    if (leaving && duplex.letGo()) {
      handshake().release();
      reason = TcpReason.IDLE;
      restart();
      note(reason.describe());
    } else if (settled && reason == TcpReason.NO_ROOM) {
      restart();
    }
  }

  private void restart() {
    meter.restart(socket.tcpCalls(), socket.tcpCallBytes());
    steps = 0;
    attempts = 0;
    stepsWithoutRoom = 0;
    lacksRoom = false;
    onlyLooks = false;
    borrowing = false;
    leaving = false;
    settled = false;
  }

  private boolean findsSpare() {
    SpareSearch search = spareSearch;
    return search != null && search.findsOne();
  }

  private synchronized void step() {
    try {
      move();
    } catch (OutOfMemoryError | NoClassDefFoundError shortage) {
      // The move may be half done, so what it has mapped stays until the connection closes.
      settled = true;
      if (reason != null) {
        reason = TcpReason.HEAP_FULL;
        listener.showReason(reason);
        place.noteFullHeap();
      }
    }
  }

  private void move() {
    steps++;
    try {
      SpareSearch search = spareSearch;
      if (!settled && search != null) {
        borrow(search);
      }
      if (!settled && !handshake().holdsSegment() && meter.isBusy()) {
        if (lacksRoom) {
          lookAgainIfDue();
        } else if (onlyLooks) {
          nextMove = host.nanoTime() + LOOK_NANOS;
          follow(handshake().look(true));
        } else {
          meet();
        }
      }
      if (!settled) {
        follow(handshake().takeAnswer(duplex));
      }
      if (!settled && handshake().isIgnored()) {
        withdrawIfDue(search);
      }
      borrowing = !settled && handshake().hasBorrowed();
      if (handshake().holdsSegment()) {
        place.keeper.add(this);
      }
    } catch (IOException | RuntimeException trouble) {
      host.log()
          .stayingOnTcp(
              "cannot use shm-dir " + host.options().shmDir + ": " + Text.causeOf(trouble));
      stayOnTcp(place.budget.isFull() ? TcpReason.NO_ROOM : TcpReason.NO_SHM_DIR);
    }
  }

  /** Returns false if that cannot be told yet, or the connection must stay on TCP. */
  private boolean isEligible() throws IOException {
    if (!eligibility().examine()) {
      return false;
    }
    TcpReason obstacle = eligibility().obstacle();
    if (obstacle != null) {
      stayOnTcp(obstacle);
    }
    return obstacle == null;
  }

  /** If a server has made an offer of its own, its client's proposal comes first. */
  private void borrow(SpareSearch search) throws IOException {
    boolean mayBorrow =
        !handshake().holdsSegment() || (socket.isAccepted() && handshake().isIgnored());
    if (mayBorrow && search.findsOne() && isEligible()) {
      follow(search.borrow(handshake()));
    }
  }

  private void withdrawIfDue(@Nullable SpareSearch search) {
    boolean proposed = handshake().hasBorrowed();
    if ((proposed && search != null) ? search.isAnswerOverdue() : host.nanoTime() - nextMove >= 0) {
      onlyLooks = !proposed;
      steps = 0;
      handshake().abandon();
      note("withdrew its offer");
    }
  }

  private void meet() throws IOException {
    if (!isEligible()) {
      return;
    }
    reason = TcpReason.NO_ANSWER;
    while (++attempts <= MAX_ATTEMPTS) {
      Handshake.Result result = handshake().meet(meter.isBulk());
      if (result != Handshake.Result.TRY_AGAIN) {
        follow(result);
        return;
      }
    }
    stayOnTcp(TcpReason.NO_ANSWER);
  }

  private void lookAgainIfDue() throws IOException {
    if (host.nanoTime() - nextMove >= 0) {
      // There may be room by now, so a look must not refuse the peer's offer.
      restart();
    } else if (++stepsWithoutRoom == SECOND_LOOK || stepsWithoutRoom == LAST_LOOK) {
      follow(handshake().look(false));
      settled |= stepsWithoutRoom == LAST_LOOK;
    }
  }

  private void follow(Handshake.Result result) {
    switch (result) {
      case TRY_AGAIN, UNANSWERED -> {}
      case OFFERED -> {
        nextMove = host.nanoTime() + OFFER_NANOS;
        note("offered");
      }
      case PROPOSED -> note("offered a spare");
      case JOINED -> {
        onlyLooks = false;
        steps = 1;
        note("joined");
      }
      case PAIRED -> {
        reason = null;
        everPaired = true;
        spareSearch = null;
        settled = true;
        note("paired");
      }
      // The peer's own offer may still be found.
      case ANSWERER_GONE -> reason = TcpReason.CLOSED;
      case CANNOT_OFFER -> {
        lacksRoom = true;
        nextMove = host.nanoTime() + NO_ROOM_NANOS;
        reason = TcpReason.NO_ROOM;
        note(reason.describe());
      }
      case NO_ROOM -> stayOnTcp(TcpReason.NO_ROOM);
      case OTHER_VERSION -> stayOnTcp(TcpReason.OTHER_VERSION);
      case DISCONNECTED -> stayOnTcp(TcpReason.CLOSED);
    }
  }

  private void stayOnTcp(TcpReason why) {
    handshake().refuse(why);
    nextMove = host.nanoTime() + NO_ROOM_NANOS;
    reason = why;
    settled = true;
    note(why.describe());
  }

  private void note(String step) {
    listener.showReason(reason);
    Journal journal = host.journal();
    if (journal != null) {
      journal.pairing(socket, step);
    }
    if (host.log().isEnabled(Log.Level.DEBUG)) {
      String ends = Text.endpoint(socket.local()) + " with " + Text.endpoint(socket.peer());
      host.log().log(Log.Level.DEBUG, "pairing " + ends + ": " + step);
    }
  }

  private Eligibility eligibility() {
    if (eligibility == null) {
      eligibility = new Eligibility(host, place.translation, socket);
    }
    return eligibility;
  }

  private Handshake handshake() {
    if (handshake == null) {
      handshake = new Handshake(host, place, socket);
    }
    return handshake;
  }
}
