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
 * Handshake}, and why it is still on TCP. It never waits: a read or write takes it a step further,
 * if it can.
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

  /** When the offer expires, or the next look is due. */
  private volatile long nextMove;

  private int attempts;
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
    if (settled || (onlyLooks && host.nanoTime() - nextMove < 0)) {
      return;
    }
    meter.observe(
        socket.sent.calls() + socket.received.calls(),
        socket.sent.callBytes() + socket.received.callBytes());
    if (meter.isBusy() && host.hasHeapToSpare()) {
      step();
    }
  }

  /** How many reads, or writes, may go by before the next {@link #advance}. */
  public long callsToSpare() {
    if (settled) {
      return reason == null ? 0 : Integer.MAX_VALUE;
    }
    if (onlyLooks) {
      return MAX_CALLS_PER_STEP;
    }
    if (host.options().pair == Options.Pair.ALWAYS) {
      return 0;
    }
    // A peer with an agent answers within a few steps, and one without never does.
    return steps == 0 ? CALLS_PER_OBSERVATION : Math.min(steps / PROMPT_STEPS, MAX_CALLS_PER_STEP);
  }

  /** As far as can be told without asking the kernel. */
  public synchronized TcpReason firstReason() {
    if (socket.displaced != null) {
      settled = true;
      reason = TcpReason.REDIRECTED;
      return reason;
    }
    if (reason == TcpReason.PAIR_NEVER) {
      return reason;
    }
    return Endpoints.isClearlyLocal(socket) ? TcpReason.NOT_BUSY : TcpReason.REMOTE_PEER;
  }

  public synchronized boolean hasPaired() {
    return reason == null;
  }

  /** Null once paired. */
  public synchronized @Nullable TcpReason reason() {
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
  }

  /** Unmaps the segment. No thread may be using its rings. */
  public synchronized void release() {
    if (handshake != null) {
      handshake.release();
    }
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
      if (!settled && !handshake().holdsSegment()) {
        if (reason == TcpReason.NO_ROOM) {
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
      if (!settled && handshake().isIgnored() && host.nanoTime() - nextMove >= 0) {
        handshake().abandon();
        onlyLooks = true;
        note("withdrew its offer");
      }
    } catch (IOException | RuntimeException trouble) {
      host.log()
          .stayingOnTcp(
              "cannot use shm-dir " + host.options().shmDir + ": " + Text.causeOf(trouble));
      stayOnTcp(place.budget.isFull() ? TcpReason.NO_ROOM : TcpReason.NO_SHM_DIR);
    }
  }

  private void meet() throws IOException {
    if (!eligibility().examine()) {
      return;
    }
    TcpReason obstacle = eligibility().obstacle();
    if (obstacle != null) {
      stayOnTcp(obstacle);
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
    if (++stepsWithoutRoom == SECOND_LOOK || stepsWithoutRoom == LAST_LOOK) {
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
      case JOINED -> {
        onlyLooks = false;
        steps = 1;
        note("joined");
      }
      case PAIRED -> {
        reason = null;
        settled = true;
        note("paired");
      }
      // The peer's own offer may still be found.
      case ANSWERER_GONE -> reason = TcpReason.CLOSED;
      case CANNOT_OFFER -> {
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
