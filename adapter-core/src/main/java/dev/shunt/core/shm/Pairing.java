package dev.shunt.core.shm;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.Log;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.Text;
import dev.shunt.core.options.Options;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One connection's search for its peer's agent. It never waits: each read or write takes it a step
 * further, if it can.
 *
 * <p>One end offers a file, the other joins and answers, and the first answers back. Before it
 * answers, each checks that its socket is still connected, since a reset connection has the same
 * endpoints as its successor.
 */
final class Pairing {
  /** Each attempt that fails has cleared a stale offer, or lost a race to a fresh one. */
  private static final int MAX_ATTEMPTS = 4;

  // An end with no room looks again at these later calls, to tell a peer that has offered since.
  private static final int SECOND_LOOK = 4;
  private static final int LAST_LOOK = 64;

  private final Host host;
  private final MeetingPlace place;
  private final TcpSocket socket;
  private final Connection connection;
  private final Eligibility eligibility;

  private volatile boolean settled;
  private @Nullable TcpReason reason = TcpReason.NOT_BUSY;
  private @Nullable Segment segment;
  private MeetingPlace.@Nullable Posting posting;
  private long chargedBytes;
  private int ringBytes;
  private int attempts;
  private int callsWithoutRoom;

  Pairing(Host host, MeetingPlace place, TcpSocket socket, Connection connection) {
    this.host = host;
    this.place = place;
    this.socket = socket;
    this.connection = connection;
    this.eligibility = new Eligibility(host, place.translation, socket);
    if (host.options().pair == Options.Pair.NEVER) {
      settled = true;
      reason = TcpReason.PAIR_NEVER;
    }
  }

  /** Called before each read and write. */
  void advance() {
    if (!settled && connection.meter.isBusy()) {
      step();
    }
  }

  /** As far as can be told without asking the kernel. */
  synchronized TcpReason firstReason() {
    if (reason == TcpReason.PAIR_NEVER) {
      return reason;
    }
    return Endpoints.isClearlyLocal(socket) ? TcpReason.NOT_BUSY : TcpReason.REMOTE_PEER;
  }

  synchronized boolean hasPaired() {
    return reason == null;
  }

  /** Null once paired. */
  synchronized @Nullable TcpReason reason() {
    if (reason != TcpReason.NOT_BUSY) {
      return reason;
    }
    TcpReason obstacle = eligibility.plainObstacle();
    return obstacle != null ? obstacle : reason;
  }

  /** Withdraws from a pairing that is not complete. */
  synchronized void giveUp() {
    if (settled) {
      return;
    }
    settled = true;
    Segment pending = segment;
    if (pending == null) {
      return;
    }
    if (pending.peerAnswer() == Segment.YES) {
      reason = TcpReason.CLOSED;
    }
    if (pending.isOfferer()) {
      pending.answer(Segment.GONE);
    } else {
      // The offerer may yet take this end's yes, and must not then wait on a ring.
      pending.ring(true, ringBytes).retire();
      pending.ring(false, ringBytes).retire();
    }
    release();
  }

  /** Unmaps the segment. No thread may be using its rings. */
  synchronized void release() {
    Segment released = segment;
    if (released != null) {
      if (posting != null) {
        // Whoever else has claimed it may have died before unlinking it.
        released.claim();
        place.withdraw(posting);
      }
      released.unmap();
    }
    if (chargedBytes > 0) {
      place.budget.refund(chargedBytes);
    }
    chargedBytes = 0;
    segment = null;
    posting = null;
  }

  private synchronized void step() {
    try {
      if (!settled && segment == null) {
        if (reason == TcpReason.NO_ROOM) {
          lookAgainIfDue();
        } else {
          meet();
        }
      }
      Segment pending = segment;
      if (!settled && pending != null && pending.peerAnswer() != Segment.SILENCE) {
        takeAnswer(pending);
      }
    } catch (IOException | RuntimeException trouble) {
      host.log()
          .stayingOnTcp(
              "cannot use shm-dir " + host.options().shmDir + ": " + Text.causeOf(trouble));
      stayOnTcp(place.budget.isFull() ? TcpReason.NO_ROOM : TcpReason.NO_SHM_DIR);
    }
  }

  private void meet() throws IOException {
    if (!eligibility.examine()) {
      return;
    }
    TcpReason obstacle = eligibility.obstacle();
    if (obstacle != null) {
      stayOnTcp(obstacle);
      return;
    }
    reason = TcpReason.NO_ANSWER;
    Path path = place.pathOf(socket);
    while (!settled && segment == null && reason != TcpReason.NO_ROOM) {
      if (++attempts > MAX_ATTEMPTS) {
        stayOnTcp(TcpReason.NO_ANSWER);
        return;
      }
      try (RandomAccessFile file = place.openOffer(path)) {
        if (file == null) {
          offer(path);
        } else {
          join(path, file);
        }
      }
    }
  }

  private void lookAgainIfDue() throws IOException {
    if (++callsWithoutRoom != SECOND_LOOK && callsWithoutRoom != LAST_LOOK) {
      return;
    }
    Path path = place.pathOf(socket);
    try (RandomAccessFile file = place.openOffer(path)) {
      if (file != null && claim(path, file) != null) {
        stayOnTcp(TcpReason.NO_ROOM);
      }
    }
    settled |= callsWithoutRoom == LAST_LOOK;
  }

  private void offer(Path path) throws IOException {
    int wanted = connection.meter.isBulk() ? largestAffordableRing() : host.options().ringBytes;
    if (!place.budget.hasRoomFor(Segment.size(wanted)) || !charge(Segment.HEADER_SIZE)) {
      reason = TcpReason.NO_ROOM;
      note(reason.describe());
      return;
    }
    posting = place.publishOffer(path, Endpoints.isLowEnd(socket), wanted);
    if (posting == null) {
      release();
    } else {
      segment = posting.segment;
      note("offered");
    }
  }

  private int largestAffordableRing() {
    Options options = host.options();
    return place.budget.canSpare(Segment.size(options.bulkRingBytes))
        ? options.bulkRingBytes
        : options.ringBytes;
  }

  /** Null unless this end has won the peer's offer, and holds its segment. */
  private Segment.@Nullable Offer claim(Path path, RandomAccessFile file) throws IOException {
    Segment.Offer offer = Segment.readOffer(file);
    if (offer == null || !place.isAlive(offer.offererId)) {
      place.withdraw(path);
      return null;
    }
    if (!offer.sameVersion) {
      stayOnTcp(TcpReason.OTHER_VERSION);
      return null;
    }
    Segment joined = Segment.open(host.memory(), file, offer);
    segment = joined;
    if (!joined.claim()) {
      release();
      return null;
    }
    place.withdraw(path);
    if (offer.fromLowEnd == Endpoints.isLowEnd(socket)) {
      // It is this end's own predecessor, reset but still open.
      joined.answer(Segment.GONE);
      release();
      return null;
    }
    return offer;
  }

  private void join(Path path, RandomAccessFile file) throws IOException {
    Segment.Offer offer = claim(path, file);
    Segment joined = segment;
    if (offer == null || joined == null) {
      return;
    }
    ringBytes = Math.min(offer.ringBytes, largestAffordableRing());
    if (!place.budget.hasRoomFor(Segment.size(ringBytes)) || !charge(Segment.size(ringBytes))) {
      stayOnTcp(TcpReason.NO_ROOM);
      return;
    }
    joined.reserveRings(file, ringBytes);
    if (answerIfConnected(joined)) {
      note("joined");
    }
  }

  private void takeAnswer(Segment pending) throws IOException {
    long answer = pending.peerAnswer();
    if (answer == Segment.NO_ROOM) {
      stayOnTcp(TcpReason.NO_ROOM);
      return;
    }
    if (answer != Segment.YES) {
      // That may have been a predecessor of the peer, whose own offer is then still to be found.
      reason = TcpReason.CLOSED;
      release();
      return;
    }
    if (pending.isOfferer()) {
      ringBytes = pending.agreedRingBytes();
      if (!charge(2L * ringBytes)) {
        stayOnTcp(TcpReason.NO_ROOM);
        return;
      }
      if (!answerIfConnected(pending)) {
        return;
      }
    }
    connection.attach(
        pending.ring(true, ringBytes).mapPages(), pending.ring(false, ringBytes).mapPages());
    // The joiner has unlinked it.
    posting = null;
    reason = null;
    settled = true;
    note("paired");
  }

  private boolean answerIfConnected(Segment pending) {
    if (!host.kernel().isConnected(socket)) {
      stayOnTcp(TcpReason.CLOSED);
      return false;
    }
    pending.answer(Segment.YES);
    return true;
  }

  private boolean charge(long bytes) {
    boolean charged = place.budget.charge(bytes, chargedBytes == 0);
    chargedBytes += charged ? bytes : 0;
    return charged;
  }

  private void stayOnTcp(TcpReason why) {
    if (segment != null) {
      segment.answer(why == TcpReason.NO_ROOM ? Segment.NO_ROOM : Segment.GONE);
    }
    release();
    reason = why;
    settled = true;
    note(why.describe());
  }

  private void note(String step) {
    connection.status.showReason(reason);
    Journal journal = host.journal();
    if (journal != null) {
      journal.pairing(socket, step);
    }
    if (host.log().isEnabled(Log.Level.DEBUG)) {
      host.log().log(
          Log.Level.DEBUG,
          "pairing "
              + Text.endpoint(socket.local())
              + " with "
              + Text.endpoint(socket.peer())
              + ": "
              + step);
    }
  }
}
