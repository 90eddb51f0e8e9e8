package dev.shunt.core.shm.pairing;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.Options;
import dev.shunt.core.shm.memory.Budget;
import dev.shunt.core.shm.memory.Holding;
import dev.shunt.core.shm.memory.Segment;
import dev.shunt.core.shm.memory.SpareSearch;
import dev.shunt.core.shm.memory.Store;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One end's moves on the shared file. Its pairing's monitor guards it.
 *
 * <p>One end offers a file, the other joins and answers, and the first answers back. Before it
 * answers, each checks that its socket is still connected, since a reset connection has the same
 * endpoints as its successor. A spare segment that is proposed takes the place of the file.
 */
final class Handshake {
  /** What a move came to. */
  enum Result {
    NOTHING,
    /** It has cleared a stale offer, or lost a race to a fresh one. */
    TRY_AGAIN,
    /** It has turned down the offer of a connection that only looks like this one. */
    MET_STRANGER,
    OFFERED,
    /** It has offered a spare. */
    PROPOSED,
    JOINED,
    /** Both ends have said yes. */
    AGREED,
    /** Whoever answered has gone. It may have been a predecessor of the peer. */
    ANSWERER_GONE,
    TURNED_DOWN,
    NO_ROOM,
    OTHER_VERSION,
    DISCONNECTED,
    DAMAGED
  }

  final Holding holding;

  private final Host host;
  private final MeetingPlace place;
  private final Store store;
  private final Budget budget;
  private final TcpSocket socket;
  private final Identity identity;

  private MeetingPlace.@Nullable Posting posting;

  Handshake(Host host, MeetingPlace place, Store store, TcpSocket socket, Identity identity) {
    this.host = host;
    this.place = place;
    this.store = store;
    this.budget = store.budget;
    this.socket = socket;
    this.identity = identity;
    this.holding = new Holding(store);
  }

  /** Proposes a spare, or accepts the peer's in place of any offer of this end's own. */
  Result borrow(SpareSearch search) {
    Segment spare = search.take();
    if (spare == null) {
      return Result.NOTHING;
    }
    abandon();
    holding.borrow(spare, search);
    if (spare.isOfferer()) {
      return Result.PROPOSED;
    }
    return answerIfConnected(spare) ? Result.JOINED : Result.DISCONNECTED;
  }

  /** Joins the peer's offer, or else makes one. */
  Result meet(boolean bulk) throws IOException {
    Result result = look(true);
    return result == Result.NOTHING ? offer(bulk) : result;
  }

  /** Claims any offer. An end that may not accept does so only so that it can say why. */
  Result look(boolean mayAccept) throws IOException {
    store.makeRoom();
    Path path = place.pathOf(identity.name());
    try (RandomAccessFile file = place.openOffer(path)) {
      return file == null ? Result.NOTHING : join(path, file, mayAccept);
    }
  }

  Result takeAnswer() {
    Segment pending = holding.segment();
    long answer = pending == null ? Segment.SILENCE : pending.peerAnswer();
    if (pending == null || answer == Segment.SILENCE) {
      return Result.NOTHING;
    }
    if (answer != Segment.YES) {
      return answer == Segment.NO_ROOM
          ? Result.NO_ROOM
          : answer == Segment.STRANGER ? Result.TURNED_DOWN : Result.ANSWERER_GONE;
    }
    if (pending.isOfferer() && !holding.isBorrowed()) {
      if (!pending.learnRingBytes()) {
        return Result.DAMAGED;
      }
      if (!holding.charge(2L * pending.ringBytes())) {
        return Result.NO_ROOM;
      }
    }
    if (pending.isOfferer() && !answerIfConnected(pending)) {
      return Result.DISCONNECTED;
    }
    if (!holding.isBorrowed()) {
      pending.mapPages();
      holding.offerForReuse(socket);
    }
    // The joiner has unlinked it.
    posting = null;
    return Result.AGREED;
  }

  /** Says no to whoever waits for this end's answer. No ring may be attached. */
  void refuse(long answer) {
    Segment pending = holding.segment();
    if (pending != null) {
      pending.refuse(answer);
      if (posting != null) {
        // Whoever else has claimed it may have died before unlinking it.
        pending.claim();
        place.withdraw(posting);
      }
    }
    posting = null;
    holding.release();
  }

  /** Leaves before the end. Returns whether the peer had said yes. */
  boolean abandon() {
    Segment pending = holding.segment();
    if (pending == null || holding.withdrawProposal()) {
      return false;
    }
    boolean wanted = pending.peerAnswer() == Segment.YES;
    refuse(Segment.GONE);
    return wanted;
  }

  private Result offer(boolean bulk) throws IOException {
    int wanted = bulk ? largestAffordableRing() : host.options().ringBytes;
    if (!budget.hasRoomFor(Segment.size(wanted)) || !holding.charge(Segment.HEADER_SIZE)) {
      return Result.NO_ROOM;
    }
    posting = place.publishOffer(identity.name(), identity.signedStamp(), wanted);
    if (posting == null) {
      holding.release();
      return Result.TRY_AGAIN;
    }
    holding.hold(posting.segment);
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
    if (!place.mayShareKernelWith(offer)) {
      return Result.TURNED_DOWN;
    }
    Segment joined = Segment.open(host.memory(), file, offer);
    holding.hold(joined);
    if (!joined.claim()) {
      holding.release();
      return Result.TRY_AGAIN;
    }
    place.withdraw(path);
    if (!host.kernel().isConnected(socket)) {
      return Result.DISCONNECTED;
    }
    if (offer.signedStamp != -identity.signedStamp()) {
      refuse(Segment.STRANGER);
      return Result.MET_STRANGER;
    }
    int ringBytes = Math.min(offer.ringBytes, largestAffordableRing());
    long size = Segment.size(ringBytes);
    if (!mayAccept || !budget.hasRoomFor(size) || !holding.charge(size)) {
      return Result.NO_ROOM;
    }
    joined.reserveRings(file, ringBytes);
    return answerIfConnected(joined) ? Result.JOINED : Result.DISCONNECTED;
  }

  private int largestAffordableRing() {
    Options options = host.options();
    return budget.canSpare(Segment.size(options.bulkRingBytes))
        ? options.bulkRingBytes
        : options.ringBytes;
  }

  private boolean answerIfConnected(Segment pending) {
    boolean connected = host.kernel().isConnected(socket);
    if (connected) {
      pending.accept(place.pid());
    }
    return connected;
  }
}
