package dev.shunt.core.shm.pairing;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import dev.shunt.core.shm.ring.Duplex;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One end's moves on the shared file, and the memory that it holds for them. Its pairing's monitor
 * guards it.
 *
 * <p>One end offers a file, the other joins and answers, and the first answers back. Before it
 * answers, each checks that its socket is still connected, since a reset connection has the same
 * endpoints as its successor.
 */
final class Handshake {
  /** What a move came to. */
  enum Result {
    /** It has cleared a stale offer, or lost a race to a fresh one. */
    TRY_AGAIN,
    OFFERED,
    JOINED,
    UNANSWERED,
    /** Both ends have said yes, and the rings are attached. */
    PAIRED,
    /** Whoever answered has gone. It may have been a predecessor of the peer. */
    ANSWERER_GONE,
    CANNOT_OFFER,
    NO_ROOM,
    OTHER_VERSION,
    DISCONNECTED
  }

  private final Host host;
  private final MeetingPlace place;
  private final TcpSocket socket;

  private @Nullable Segment segment;
  private MeetingPlace.@Nullable Posting posting;
  private long chargedBytes;
  private int ringBytes;

  Handshake(Host host, MeetingPlace place, TcpSocket socket) {
    this.host = host;
    this.place = place;
    this.socket = socket;
  }

  boolean holdsSegment() {
    return segment != null;
  }

  /** Whether this end has offered, and nobody has answered. */
  boolean isIgnored() {
    return segment != null && segment.isOfferer() && segment.peerAnswer() == Segment.SILENCE;
  }

  /** Joins the peer's offer, or else makes one. */
  Result meet(boolean bulk) throws IOException {
    Path path = place.pathOf(socket);
    try (RandomAccessFile file = place.openOffer(path)) {
      return file == null ? offer(path, bulk) : join(path, file, true);
    }
  }

  /**
   * Claims any offer, and makes none. An end that may not accept does so only so that {@link
   * #refuse} can say why.
   */
  Result look(boolean mayAccept) throws IOException {
    Path path = place.pathOf(socket);
    try (RandomAccessFile file = place.openOffer(path)) {
      return file == null ? Result.TRY_AGAIN : join(path, file, mayAccept);
    }
  }

  Result takeAnswer(Duplex duplex) throws IOException {
    Segment pending = segment;
    long answer = pending == null ? Segment.SILENCE : pending.peerAnswer();
    if (pending == null || answer == Segment.SILENCE) {
      return Result.UNANSWERED;
    }
    if (answer == Segment.NO_ROOM) {
      return Result.NO_ROOM;
    }
    if (answer != Segment.YES) {
      release();
      return Result.ANSWERER_GONE;
    }
    if (pending.isOfferer()) {
      ringBytes = pending.agreedRingBytes();
      if (!charge(2L * ringBytes)) {
        return Result.NO_ROOM;
      }
      if (!answerIfConnected(pending)) {
        return Result.DISCONNECTED;
      }
    }
    duplex.attach(
        pending.ring(true, ringBytes).mapPages(),
        pending.ring(false, ringBytes).mapPages(),
        pending.peerPid() == place.pid() ? 0 : pending.peerPid());
    // The joiner has unlinked it.
    posting = null;
    return Result.PAIRED;
  }

  /** Says no to whoever waits for this end's answer. */
  void refuse(TcpReason why) {
    if (segment != null) {
      segment.answer(why == TcpReason.NO_ROOM ? Segment.NO_ROOM : Segment.GONE);
    }
    release();
  }

  /** Leaves before the end. Returns whether the peer had said yes. */
  boolean abandon() {
    Segment pending = segment;
    if (pending == null) {
      return false;
    }
    boolean wanted = pending.peerAnswer() == Segment.YES;
    if (pending.isOfferer()) {
      pending.answer(Segment.GONE);
    } else {
      // The offerer may yet take this end's yes, and must not then wait on a ring.
      pending.ring(true, ringBytes).retire();
      pending.ring(false, ringBytes).retire();
    }
    release();
    return wanted;
  }

  /** Unmaps the segment. No thread may be using its rings. */
  void release() {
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

  private Result offer(Path path, boolean bulk) throws IOException {
    int wanted = bulk ? largestAffordableRing() : host.options().ringBytes;
    if (!place.budget.hasRoomFor(Segment.size(wanted)) || !charge(Segment.HEADER_SIZE)) {
      return Result.CANNOT_OFFER;
    }
    posting = place.publishOffer(path, Endpoints.isLowEnd(socket), wanted);
    if (posting == null) {
      release();
      return Result.TRY_AGAIN;
    }
    segment = posting.segment;
    return Result.OFFERED;
  }

  private Result join(Path path, RandomAccessFile file, boolean mayAccept) throws IOException {
    Segment.Offer offer = Segment.readOffer(file);
    if (offer == null || !place.isAlive(offer.offererId)) {
      place.withdraw(path);
      return Result.TRY_AGAIN;
    }
    if (!offer.sameVersion) {
      return Result.OTHER_VERSION;
    }
    Segment joined = Segment.open(host.memory(), file, offer);
    segment = joined;
    if (!joined.claim()) {
      release();
      return Result.TRY_AGAIN;
    }
    place.withdraw(path);
    if (offer.fromLowEnd == Endpoints.isLowEnd(socket)) {
      // It is this end's own predecessor, reset but still open.
      refuse(TcpReason.CLOSED);
      return Result.TRY_AGAIN;
    }
    ringBytes = Math.min(offer.ringBytes, largestAffordableRing());
    long size = Segment.size(ringBytes);
    if (!mayAccept || !place.budget.hasRoomFor(size) || !charge(size)) {
      return Result.NO_ROOM;
    }
    joined.reserveRings(file, ringBytes);
    return answerIfConnected(joined) ? Result.JOINED : Result.DISCONNECTED;
  }

  private int largestAffordableRing() {
    Options options = host.options();
    return place.budget.canSpare(Segment.size(options.bulkRingBytes))
        ? options.bulkRingBytes
        : options.ringBytes;
  }

  private boolean answerIfConnected(Segment pending) {
    boolean connected = host.kernel().isConnected(socket);
    if (connected) {
      pending.showPid(place.pid());
      pending.answer(Segment.YES);
    }
    return connected;
  }

  private boolean charge(long bytes) {
    boolean charged = place.budget.charge(bytes, chargedBytes == 0);
    chargedBytes += charged ? bytes : 0;
    return charged;
  }
}
