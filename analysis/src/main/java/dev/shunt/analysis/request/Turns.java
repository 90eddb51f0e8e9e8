package dev.shunt.analysis.request;

import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.analysis.protocol.Direction;
import dev.shunt.analysis.protocol.Exchange;
import dev.shunt.analysis.protocol.Protocol;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a stream of any protocol by its turns of direction, and by its habits. */
final class Turns {
  private static final long PAUSE = Values.MESSAGE_PAUSE_NANOS;
  private static final int HABIT = 3;

  private final Conversation conversation;
  private final Stopwatch stopwatch;
  private @Nullable Request open;
  private @Nullable Request last;
  private long answered;
  private long answeredBytes;

  /** Whether either side has said something that was neither an answer nor answered. */
  private boolean irregular;

  private boolean moved;

  Turns(Conversation conversation) {
    this.conversation = conversation;
    this.stopwatch = new Stopwatch(conversation);
  }

  List<Request> open() {
    return open == null ? List.of() : List.of(open);
  }

  boolean isRegular() {
    return !irregular;
  }

  boolean expectsAnswerTo(Request request) {
    return isUsual(request) || (!irregular && answered <= HABIT);
  }

  boolean isUsual(Request request) {
    return !irregular
        && answered - (request.isAnswered() ? 1 : 0) >= HABIT
        && isSubstantial(request);
  }

  boolean isSubstantial(Request request) {
    return answered == 0 || 2 * request.bytes >= answeredBytes / answered;
  }

  void take(Move move) {
    Request request = move.direction() == Direction.TO_SERVER ? ask(move) : hear(move);
    moved = true;
    if (conversation.all.listener.wantsContent()) {
      conversation.all.listener.content(
          request,
          move.direction(),
          ByteBuffer.wrap(move.stored()),
          move.length(),
          move.offset(),
          true);
    }
  }

  /** Goes on from the move at which a decoder has stopped, with the request that it was in. */
  void takeOver(@Nullable Request request, Move move) {
    open = request != null && !request.isAnswered() ? request : null;
    last = request != null && request.isAnswered() ? request : null;
    if (request != null) {
      request.whole = true;
      stopwatch.begin(request, move.began());
    }
    // Either side of HTTP/2 speaks out of turn.
    irregular |= conversation.protocol() == Protocol.HTTP2;
    take(move);
  }

  /**
   * A decoder takes over. Returns the first bytes of the open turn.
   *
   * @param fromOpenTurn whether it begins with the open turn's bytes, which then count no more
   */
  byte[] giveWay(boolean fromOpenTurn, long time) {
    byte[] head = open == null ? Request.NO_BYTES : open.head;
    if (open != null && fromOpenTurn) {
      open.role = Exchange.Role.PROBE;
      stopwatch.drop();
    }
    stopwatch.stop(time);
    open = null;
    last = null;
    moved = true;
    return head;
  }

  void forget() {
    open = null;
    stopwatch.drop();
  }

  void listen(TraceRecord call, boolean blocks) {
    if (open != null) {
      open.held |= blocks && call.thread == open.thread;
      open.waitingSince =
          Math.min(open.waitingSince, Math.max(open.askedTime, call.time - call.duration));
    } else if (blocks && call.phase == Phase.ENTER) {
      findOlderRequest(call);
    }
    stopwatch.listen(call, blocks);
  }

  void noteWaiter(TraceRecord note) {
    if (note.type == RecordType.BLOCKED && note.text().equals(RecordType.READ.label)) {
      findOlderRequest(note);
    }
    stopwatch.noteStackOfOlder(note);
  }

  void answersEnded(long time, boolean orderly) {
    stopwatch.answersEnded(time, orderly);
  }

  void stop(long time) {
    stopwatch.stop(time);
  }

  /** A thread that was in a read when the trace began has a request that is not on record. */
  private void findOlderRequest(TraceRecord record) {
    TracedSocket socket = conversation.socket;
    if (!moved
        && !stopwatch.isRunning()
        && socket.isClient()
        && socket.role() == TracedSocket.Role.FOUND) {
      Request unseen = new Request(socket, conversation.peer(), false, 0, record.time, 0);
      unseen.thread = record.thread;
      stopwatch.beginOlder(unseen);
    }
  }

  private Request ask(Move move) {
    Request request = open;
    boolean begins = request == null || move.began() - request.askedTime > PAUSE;
    if (request == null || begins) {
      irregular |= request != null;
      request = conversation.begin(move, Exchange.Role.WORK);
      request.continues = open != null;
      request.head = move.headFrom(move.offset());
      request.whole = true;
      open = request;
    }
    conversation.extend(request, move, move.length());
    request.calls++;
    request.looksAwaited = expectsAnswerTo(request);
    if (begins) {
      stopwatch.begin(request, move.began());
    }
    stopwatch.asked(move.time());
    return request;
  }

  private Request hear(Move move) {
    Request request = open != null ? open : last;
    if (request == null) {
      irregular |=
          conversation.socket.role() != TracedSocket.Role.FOUND && conversation.protocol() == null;
      request = conversation.begin(move, Exchange.Role.NOTICE);
    } else if (open == null) {
      irregular |= move.time() - request.lastMove > PAUSE;
    } else {
      answered++;
      answeredBytes += request.bytes;
    }
    open = null;
    last = request;
    conversation.answer(request, move, move.length());
    stopwatch.hear(move.time(), move.length());
    return request;
  }
}
