package dev.shunt.analysis.exchange;

import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts one end's calls into exchanges. */
public final class Conversation {
  private static final int HEAD_BYTES = 64;

  private static final long PAUSE = Values.MESSAGE_PAUSE_NANOS;

  private static final int HABIT = 3;
  private static final long NOT_YET = Long.MAX_VALUE;

  private final TracedSocket socket;
  private final Peer peer;
  private @Nullable Exchange open;
  private @Nullable Exchange last;
  private byte[] nextHead = Exchange.NO_BYTES;
  private long answered;
  private long answeredBytes;
  private long lastAnswerTime;

  /** Whether either side has said something that was neither an answer nor answered. */
  private boolean irregular;

  /** Whether a selector or a kernel's callback listens, so that no read marks the wait's start. */
  private boolean watched;

  private boolean reading;

  // An answer can be read before the write of its request has returned.
  private @Nullable Exchange writing;

  Conversation(TracedSocket socket, Peer peer) {
    this.socket = socket;
    this.peer = peer;
  }

  public Peer peer() {
    return peer;
  }

  /** The request that has had no answer. */
  public @Nullable Exchange open() {
    return open;
  }

  /** The latest that has had one. */
  public @Nullable Exchange last() {
    return last;
  }

  public long answered() {
    return answered;
  }

  /** Whether each side has only ever taken its turn. */
  public boolean isRegular() {
    return !irregular;
  }

  /** Whether it is usual, or one of the first on a connection where each side keeps to its turn. */
  public boolean expectsAnswerTo(Exchange exchange) {
    return isUsual(exchange) || (!irregular && answered <= HABIT);
  }

  /** Whether this end is a server's, or listens even while no thread is in a read. */
  boolean isAlwaysWaiting() {
    return watched || !socket.isClient();
  }

  /** Whether such a request has always had an answer, as an acknowledgement or a report has not. */
  public boolean isUsual(Exchange exchange) {
    long earlier = answered - (exchange.isAnswered() ? 1 : 0);
    return !irregular && earlier >= HABIT && 2 * exchange.bytes >= answeredBytes / answered;
  }

  /** Returns the exchange whose answer this record begins. */
  @Nullable Exchange accept(TraceRecord record) {
    boolean asking = socket.isClient() ? record.type.writes() : record.type.reads();
    switch (record.type) {
      case DATA -> {
        if (nextHead.length == 0
            && (record.value(Values.STREAM_DIRECTION) == Values.SENT) == socket.isClient()) {
          nextHead = headOf(record);
        }
      }
      case SLOW -> noteSlow(record);
      case INTEREST, AWAIT_ASYNC -> watched = true;
      case AWAIT -> {
        if ((record.value(Values.AWAIT_EVENT) & SocketCalls.POLL_IN) != 0) {
          listen(record, true);
        }
      }
      case READ, SCATTER, WRITE, GATHER, TRANSFER -> {
        if (record.type.reads()) {
          listen(record, record.value(Values.IO_BLOCKING) != 0);
        }
        if (asking) {
          ask(record);
        } else if (record.phase == Phase.RETURN && record.result > 0) {
          return answer(record);
        }
      }
      default -> {}
    }
    return null;
  }

  private void listen(TraceRecord record, boolean blocks) {
    reading = record.phase == Phase.ENTER || record.insideRepeat;
    if (open != null && socket.isClient()) {
      open.held |= blocks && record.thread == open.thread;
      open.waitingSince =
          Math.min(open.waitingSince, Math.max(open.askedTime, record.time - record.duration));
    }
  }

  private void ask(TraceRecord record) {
    if (record.phase == Phase.ENTER && record.type.writes()) {
      writing = new Exchange(socket);
      writing.thread = record.thread;
    } else if (record.phase == Phase.RETURN) {
      if (writing != null && writing.isAnswered()) {
        writing.bytes = Math.max(0, record.result);
        answeredBytes += writing.bytes;
      } else if (record.result > 0) {
        extendRequest(record);
      }
      writing = null;
      nextHead = Exchange.NO_BYTES;
    }
  }

  private void extendRequest(TraceRecord record) {
    Exchange request = open;
    if (request == null || record.time - record.duration - request.askedTime > PAUSE) {
      irregular |= request != null;
      request = new Exchange(socket);
      request.head = nextHead;
      open = request;
    }
    request.thread = record.thread;
    request.bytes += record.result;
    request.calls++;
    request.askedTime = record.time;
    request.waitingSince = isAlwaysWaiting() || reading ? record.time : NOT_YET;
    request.held = false;
    request.looksAwaited = expectsAnswerTo(request);
  }

  private @Nullable Exchange answer(TraceRecord record) {
    Exchange exchange = open;
    if (exchange == null && writing != null && !writing.isAnswered()) {
      exchange = writing;
      exchange.askedTime = record.time;
      exchange.waitingSince = record.time;
    }
    if (exchange == null) {
      irregular |=
          last == null ? socket.role() != TracedSocket.Role.FOUND : isLongAfterAnswer(record);
    } else {
      exchange.answeredTime = socket.isClient() ? record.time : record.time - record.duration;
      exchange.answeringThread = record.thread;
      answered++;
      answeredBytes += exchange.bytes;
      last = exchange;
      open = null;
    }
    lastAnswerTime = record.time;
    return exchange;
  }

  private boolean isLongAfterAnswer(TraceRecord record) {
    return record.time - lastAnswerTime > PAUSE;
  }

  /** The sender's stack tells more than that of a thread which only reads. */
  private void noteSlow(TraceRecord note) {
    Exchange exchange = open != null ? open : last;
    if (exchange != null) {
      exchange.head = exchange.head.length > 0 ? exchange.head : headOf(note);
      if (exchange.stack == 0 || note.thread == exchange.thread) {
        exchange.stack = note.value(Values.SLOW_STACK);
      }
    }
  }

  private static byte[] headOf(TraceRecord record) {
    return Arrays.copyOf(record.data, Math.min(record.dataLength, HEAD_BYTES));
  }
}
