package dev.shunt.core.shm.pairing;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import dev.shunt.core.shm.ring.Duplex;
import dev.shunt.core.shm.ring.Ring;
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
 * endpoints as its successor. A spare segment that is proposed takes the place of the file.
 */
final class Handshake {
  /** What a move came to. */
  enum Result {
    /** It has cleared a stale offer, or lost a race to a fresh one. */
    TRY_AGAIN,
    OFFERED,
    /** It has offered a spare. */
    PROPOSED,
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

  /** Where the segment may go when the connection has done with it. */
  private Spares.@Nullable Shelf shelf;

  /** Whether the segment is a spare, and so already has its rings. */
  private boolean borrowed;

  private boolean paired;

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

  boolean hasBorrowed() {
    return borrowed;
  }

  /** Proposes a spare, or accepts the peer's in place of any offer of this end's own. */
  Result borrow(Spares.Shelf from) {
    Segment spare = place.spares.take(from, socket);
    if (spare == null) {
      return Result.TRY_AGAIN;
    }
    abandon();
    segment = spare;
    chargedBytes = spare.chargedBytes;
    shelf = from;
    borrowed = true;
    if (spare.isOfferer()) {
      return Result.PROPOSED;
    }
    return answerIfConnected(spare) ? Result.JOINED : Result.DISCONNECTED;
  }

  /** Joins the peer's offer, or else makes one. */
  Result meet(boolean bulk) throws IOException {
    makeRoom();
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
    makeRoom();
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
    if (pending.isOfferer() && !borrowed) {
      pending.learnRingBytes();
      if (!charge(2L * pending.ringBytes)) {
        return Result.NO_ROOM;
      }
    }
    if (pending.isOfferer() && !answerIfConnected(pending)) {
      return Result.DISCONNECTED;
    }
    Ring out = pending.ring(true);
    Ring in = pending.ring(false);
    if (!borrowed) {
      out.mapPages();
      in.mapPages();
      // A bulk connection's rings are too large to keep for one that may not need them.
      if (pending.lease.isUnderstood() && pending.ringBytes <= host.options().ringBytes) {
        shelf = place.spares.noteUse(socket);
      }
    }
    paired = true;
    duplex.attach(out, in, pending.peerPid() == place.pid() ? 0 : pending.peerPid());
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
    Spares.Shelf from = shelf;
    if (from != null && pending.isOfferer() && pending.lease.withdraw()) {
      shelve(from, pending, false);
      return false;
    }
    boolean wanted = pending.peerAnswer() == Segment.YES;
    if (pending.isOfferer()) {
      pending.answer(Segment.GONE);
    } else {
      // The offerer may yet take this end's yes, and must not then wait on a ring.
      pending.ring(true).retire();
      pending.ring(false).retire();
    }
    release();
    return wanted;
  }

  /**
   * Tells the peer that the connection may pair again later. Returns false if the peer's agent
   * would never do so.
   */
  boolean announceGivingBack() {
    boolean understood = segment != null && (isIgnored() || segment.lease.isUnderstood());
    if (segment != null && understood && !(borrowed && isIgnored())) {
      segment.lease.giveBack();
    }
    return understood;
  }

  boolean isGivenBack() {
    return segment != null && segment.lease.isGivenBack();
  }

  /** Keeps the segment of a connection that has closed as a spare, or else unmaps it. */
  void finish(boolean fruitful) {
    Segment used = segment;
    Spares.Shelf home = shelf;
    if (used == null || home == null || !paired || used.lease.isGivenBack()) {
      release();
    } else {
      shelve(home, used, fruitful);
    }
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
    if (shelf != null) {
      place.spares.forget(shelf);
    }
    clear();
  }

  private void shelve(Spares.Shelf home, Segment spare, boolean fruitful) {
    spare.chargedBytes = chargedBytes;
    place.spares.shelve(home, spare, paired, fruitful);
    clear();
    place.keeper.wake();
  }

  private void clear() {
    chargedBytes = 0;
    segment = null;
    posting = null;
    shelf = null;
    borrowed = false;
    paired = false;
  }

  /** A busy connection comes before a spare that another might use. */
  private void makeRoom() {
    if (!place.spares.isEmpty() && !place.budget.canSpare(Segment.size(host.options().ringBytes))) {
      place.spares.freeAll();
    }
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
    joined.ringBytes = Math.min(offer.ringBytes, largestAffordableRing());
    long size = Segment.size(joined.ringBytes);
    if (!mayAccept || !place.budget.hasRoomFor(size) || !charge(size)) {
      return Result.NO_ROOM;
    }
    joined.reserveRings(file);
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
