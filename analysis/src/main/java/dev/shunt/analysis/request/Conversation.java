package dev.shunt.analysis.request;

import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.analysis.protocol.Exchange;
import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One end's requests. It reads them by a decoder where one fits, and by turns for as long as none
 * does.
 */
public final class Conversation {
  private static final int MAX_HELD_BYTES = 1 << 20;
  private static final int MAX_FAILURES = 8;

  final TracedSocket socket;
  final Requests all;
  private final Peer peer;
  private final Turns turns;
  private @Nullable Decoding decoding;
  private @Nullable Protocol protocol;
  private int failures;
  private boolean passedPayload;

  /** The start of the client's present turn, while more of it could still tell its protocol. */
  private byte @Nullable [] opening = Request.NO_BYTES;

  private @Nullable Request latest;
  private long requests;
  private long answered;
  private long lastMove;

  /** Whether a selector or a kernel's callback listens, so that no read marks the wait's start. */
  private boolean watched;

  private boolean reading;

  /** The latest payload of the call that is about to return. */
  private @Nullable Move returning;

  /**
   * An answer can be read before the write of its request has returned, and waits here for that.
   */
  private final List<Move> early = new ArrayList<>();

  private long earlyBytes;
  private boolean asking;

  Conversation(Requests all, TracedSocket socket, Peer peer) {
    this.all = all;
    this.socket = socket;
    this.peer = peer;
    this.turns = new Turns(this);
    this.lastMove = socket.connectedTime();
  }

  public Peer peer() {
    return peer;
  }

  /** The last that was recognised, if any. */
  public @Nullable Protocol protocol() {
    return protocol;
  }

  /** Whether decoding has stopped where the stored payload did. */
  public boolean hasPassedPayload() {
    return passedPayload;
  }

  /**
   * Those whose answers are not whole, or for turns have not begun; the oldest first. A close
   * leaves them.
   */
  public Collection<Request> open() {
    return decoding != null ? decoding.open() : turns.open();
  }

  /** The oldest open one, unless that only prepares for the next. */
  public @Nullable Request awaited() {
    Collection<Request> open = open();
    return open.stream()
        .filter(request -> request.role == Exchange.Role.WORK)
        .findFirst()
        .or(() -> open.stream().findFirst())
        .orElse(null);
  }

  public @Nullable Request latest() {
    return latest;
  }

  public long answered() {
    return answered;
  }

  /** Whether each side has only ever taken its turn. */
  public boolean isRegular() {
    return decoding != null || turns.isRegular();
  }

  /** Whether it is usual, or one of the first on a connection where each side keeps to its turn. */
  public boolean expectsAnswerTo(Request request) {
    return request.isDecoded() ? isUsual(request) : turns.expectsAnswerTo(request);
  }

  /** Whether such a request always has an answer, as an acknowledgement or a report has not. */
  public boolean isUsual(Request request) {
    return request.isDecoded() ? request.pace != Exchange.Pace.MAY_WAIT : turns.isUsual(request);
  }

  /** Whether it is too large to be a goodbye or an acknowledgement. */
  public boolean isSubstantial(Request request) {
    return request.isDecoded() ? request.role != Exchange.Role.PROBE : turns.isSubstantial(request);
  }

  /** Whether this end is a server's, or listens even while no thread is in a read. */
  public boolean isAlwaysWaiting() {
    return watched || !socket.isClient();
  }

  boolean isWaiting() {
    return reading || isAlwaysWaiting();
  }

  void accept(TraceRecord record, byte[] real) {
    switch (record.type) {
      case DATA -> {
        if (!socket.hasPlaintext()) {
          takeReturning();
          returning = moveOf(record, real, record.dataLength);
        }
      }
      case PLAINTEXT ->
          order(
              moveOf(
                  record, real, Math.max(record.dataLength, record.value(Values.DIGEST_LENGTH))));
      case SLOW, BLOCKED -> noteWaiter(record);
      case SENDER -> {
        if (latest != null) {
          latest.offerStack(record.value(Values.SENDER_STACK), true);
        }
      }
      case INTEREST, AWAIT_ASYNC -> watched = true;
      case AWAIT -> {
        if ((record.value(Values.AWAIT_EVENT) & SocketCalls.POLL_IN) != 0) {
          listen(record, true);
        }
      }
      case READ, SCATTER, WRITE, GATHER, TRANSFER -> call(record);
      case CLOSE, PRE_CLOSE -> {
        if (decoding != null && !socket.isClient()) {
          // That may be how the server ends an answer.
          decoding.answersEnded(record.time, true);
        }
        stop(record.time);
      }
      default -> {}
    }
  }

  /** Bytes may have come that are not on record. */
  void missedRead() {
    if (socket.isClient()) {
      if (decoding != null) {
        decoding.forget();
        decoding = null;
      }
      turns.forget();
      opening = Request.NO_BYTES;
    }
  }

  /** Nothing more comes for the open requests after this time. */
  void stop(long time) {
    releaseEarly();
    turns.stop(time);
    if (decoding != null) {
      decoding.stop(time);
    }
  }

  /** A request whose first byte is in this move. */
  Request begin(Move move, Exchange.Role role) {
    Request request =
        new Request(socket, peer, all.reveals, ++requests, move.began(), move.began() - lastMove);
    request.thread = move.thread();
    request.role = role;
    if (role != Exchange.Role.NOTICE) {
      latest = request;
      request.cause = socket.isClient() ? all.servedBy(socket.process(), move.thread()) : null;
      all.listener.began(request);
    }
    return request;
  }

  /** More of the request has moved. */
  void extend(Request request, Move move, long count) {
    if (!socket.isClient()) {
      all.served(request);
    }
    request.thread = move.thread();
    request.bytes += count;
    request.lastMove = move.time();
    if (!request.isAnswered()) {
      request.askedTime = move.time();
      request.waitingSince = isWaiting() ? move.time() : Request.NOT_YET;
      request.held = false;
    }
    if (!socket.isClient()) {
      all.read(request);
    }
  }

  /** More of its answer has. */
  void answer(Request request, Move move, long count) {
    request.answerBytes += count;
    if (request.isAnswered()) {
      request.longestPause = Math.max(request.longestPause, move.time() - request.lastMove);
    } else {
      request.answeredTime =
          Math.max(request.askedTime, socket.isClient() ? move.time() : move.began());
      request.waitingSince = Math.min(request.waitingSince, request.answeredTime);

      if (request.role != Exchange.Role.NOTICE) {
        answered++;
        peer.firstBytes().add(request.firstByteNanos());
        all.listener.answering(request);
      }
    }
    request.lastMove = Math.max(request.lastMove, move.time());
  }

  void end(Request request) {
    if (!socket.isClient()) {
      all.served(request);
    }
    all.listener.ended(request);
  }

  private Move moveOf(TraceRecord note, byte[] real, long length) {
    return new Move(
        directionOf(note.value(Values.STREAM_DIRECTION) == Values.SENT),
        note.thread,
        note.time,
        note.time,
        note.value(Values.STREAM_OFFSET),
        length,
        Arrays.copyOf(real, note.dataLength),
        note.type == RecordType.DATA && socket.isEncryptedAt(note.time)
            ? Request.NO_BYTES
            : Arrays.copyOf(note.data, note.dataLength));
  }

  private Direction directionOf(boolean sent) {
    return sent == socket.isClient() ? Direction.TO_SERVER : Direction.TO_CLIENT;
  }

  private void call(TraceRecord call) {
    boolean writes = call.type.writes();
    if (!writes) {
      listen(call, call.value(Values.IO_BLOCKING) != 0);
    }
    if (call.phase != Phase.RETURN) {
      asking |= writes && call.phase == Phase.ENTER && socket.isClient() && !socket.hasPlaintext();
      return;
    }
    if (call.result > 0 && !socket.hasPlaintext()) {
      long offset = call.value(Values.IO_OFFSET);
      Direction direction = directionOf(writes);
      Move move =
          new Move(direction, call.thread, 0, 0, offset, 0, Request.NO_BYTES, Request.NO_BYTES);
      if (returning != null && returning.direction() == direction) {
        move = returning;
        returning = null;
      }
      long time = writes && !early.isEmpty() ? Math.min(call.time, early.get(0).time()) : call.time;
      order(
          move.returned(
              writes ? Math.min(time, call.time - call.duration) : time,
              time,
              offset + call.result));
    }
    if (writes) {
      releaseEarly();
    } else if (socket.isClient()
        && (call.result == SocketCalls.END_OF_STREAM || call.result == Values.THROWN)) {
      releaseEarly();
      boolean orderly = call.result == SocketCalls.END_OF_STREAM;
      turns.answersEnded(call.time, orderly);
      if (decoding != null) {
        decoding.answersEnded(call.time, orderly);
      }
    }
  }

  private void takeReturning() {
    if (returning != null) {
      order(returning);
      returning = null;
    }
  }

  private void order(Move move) {
    if (asking && move.direction() == Direction.TO_CLIENT) {
      early.add(move);
      earlyBytes += move.stored().length + Request.HEAD_BYTES;
      if (earlyBytes > MAX_HELD_BYTES) {
        releaseEarly();
      }
    } else {
      take(move);
    }
  }

  private void releaseEarly() {
    asking = false;
    earlyBytes = 0;
    for (Move move : early) {
      take(move);
    }
    early.clear();
  }

  private void take(Move move) {
    Move decoded = decoding != null ? move : recognise(move);
    Decoding present = decoding;
    if (present == null) {
      turns.take(move);
    } else if (!present.take(decoded)) {
      passedPayload |= !decoded.isWhole();
      failures++;
      decoding = null;
      opening = move.direction() == Direction.TO_CLIENT ? Request.NO_BYTES : null;
      turns.takeOver(present.handOver(), decoded);
    }
    lastMove = Math.max(lastMove, move.time());
  }

  /** Begins to decode if the client's turn has now shown a protocol. Returns that turn so far. */
  private Move recognise(Move move) {
    byte[] before =
        move.direction() == Direction.TO_CLIENT
                || failures >= MAX_FAILURES
                || move.masked().length == 0
            ? null
            : move.began() - lastMove > Values.MESSAGE_PAUSE_NANOS && opening == null
                ? Request.NO_BYTES
                : opening;
    opening = move.direction() == Direction.TO_CLIENT ? Request.NO_BYTES : null;
    if (before == null) {
      return move;
    }
    byte[] bytes =
        before.length == 0
            ? move.stored()
            : ByteBuffer.allocate(before.length + move.stored().length)
                .put(before)
                .put(move.stored())
                .array();
    ByteBuffer first = ByteBuffer.wrap(bytes);
    Protocol found =
        Protocol.of(first, socket.role() == TracedSocket.Role.FOUND || protocol != null);
    if (found == null) {
      opening = move.isWhole() && Protocol.needsMoreThan(first) ? bytes : null;
      return move;
    }
    try {
      decoding = new Decoding(this, found, first);
    } catch (LinkageError noNetty) {
      // The JUnit extension brings none, and the test's own may be of any version.
      failures = MAX_FAILURES;
      return move;
    }
    byte[] head = turns.giveWay(before.length > 0, move.began());
    protocol = found;
    return new Move(
        Direction.TO_SERVER,
        move.thread(),
        move.began(),
        move.time(),
        move.offset() - before.length,
        before.length + move.length(),
        bytes,
        before.length == 0 ? move.masked() : head);
  }

  private void listen(TraceRecord record, boolean blocks) {
    reading = record.phase == Phase.ENTER || record.insideRepeat;
    if (!socket.isClient()) {
      return;
    }
    if (decoding != null) {
      decoding.listen(record, blocks);
    } else {
      turns.listen(record, blocks);
    }
  }

  private void noteWaiter(TraceRecord note) {
    if (decoding == null) {
      turns.noteWaiter(note);
    }
    Request request = awaited();
    request = request != null ? request : latest;
    if (request == null || note.type == RecordType.BLOCKED) {
      return;
    }
    if (request.head.length == 0 && !request.isDecoded() && !socket.isEncryptedAt(note.time)) {
      request.head = Arrays.copyOf(note.data, Math.min(note.dataLength, Request.HEAD_BYTES));
    }
    request.offerStack(note.value(Values.SLOW_STACK), note.thread == request.thread);
  }
}
