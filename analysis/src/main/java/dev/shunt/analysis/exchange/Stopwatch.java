package dev.shunt.analysis.exchange;

import dev.shunt.analysis.model.TracedSocket;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Times one end's exchanges up to their answers' last bytes, or for as long as they were waited
 * for. It takes each record after the {@link Conversation} has.
 */
final class Stopwatch {
  private static final long PAUSE = Values.MESSAGE_PAUSE_NANOS;
  private static final long NOT_WAITING = Long.MAX_VALUE;

  /** After a pause, so few bytes may be a heartbeat or a goodbye, and no part of the answer. */
  private static final long NOTICE_BYTES = 128;

  private final TracedSocket socket;
  private final Conversation conversation;
  private final Consumer<Timed> results;

  /** The conversation's latest exchange, even once it has been timed. */
  private @Nullable Exchange latest;

  private @Nullable Lap lap;
  private boolean moved;

  /** The exchange that is being timed. */
  private static final class Lap {
    final Exchange exchange;
    boolean heard;
    long nanos;
    long end;

    /** Of the wait for the next bytes. */
    long waitingSince = NOT_WAITING;

    long lastMove;

    /**
     * Whether the thread that asked has waited in a read since then, up to when, and still does.
     */
    boolean held;

    long heldUntil;
    boolean inRead;

    /** Whether an earlier request of this connection was awaited, and has had no answer either. */
    boolean queued;

    // What has come after a pause, and is not yet known to belong to the answer.
    long doubtfulBytes;
    long doubtfulNanos;

    Lap(Exchange exchange) {
      this.exchange = exchange;
    }

    void settle() {
      nanos += doubtfulNanos;
      end = lastMove;
      doubtfulNanos = 0;
      doubtfulBytes = 0;
    }
  }

  Stopwatch(TracedSocket socket, Conversation conversation, Consumer<Timed> results) {
    this.socket = socket;
    this.conversation = conversation;
    this.results = results;
  }

  void accept(TraceRecord record) {
    boolean moves =
        record.phase == Phase.RETURN
            && record.result > 0
            && (record.type.reads() || record.type.writes());
    Exchange now = conversation.open() != null ? conversation.open() : conversation.last();
    if (now != null && now != latest) {
      begin(now, record.time - record.duration);
    } else if (!moved && !moves && socket.isClient() && socket.role() == TracedSocket.Role.FOUND) {
      findOlderRequest(record);
    }
    moved |= moves;
    Lap current = lap;
    if (current == null) {
      return;
    }
    if (moves && record.type.reads() != socket.isClient()) {
      if (!current.heard) {
        current.lastMove = record.time;
        current.held = false;
        current.waitingSince = current.exchange.waitingSince;
      }
      return;
    }
    if (socket.isClient()) {
      listen(current, record);
    }
    if (moves) {
      hear(current, record);
    } else if (record.type == RecordType.CLOSE || record.type == RecordType.PRE_CLOSE) {
      stop(record.time);
    } else if (record.type.reads() && record.phase == Phase.RETURN) {
      endIfStreamHas(current, record);
    }
  }

  /** When it did is not on record, so the wait cannot be counted. */
  void foundReadReturned() {
    lap = latest == null ? null : lap;
  }

  /** Nothing more comes for the present exchange after this time. */
  void stop(long time) {
    Lap last = lap;
    lap = null;
    if (last == null) {
      return;
    }
    long until = last.held && !last.inRead ? last.heldUntil : time;
    long waited = Math.max(0, until - last.waitingSince);
    if (isAwaited(last) && (waited > PAUSE || (last.held && !last.heard))) {
      results.accept(new Timed(last.exchange, last.nanos + waited, until, false));
    } else if (last.heard) {
      results.accept(new Timed(last.exchange, last.nanos, last.end, true));
    }
  }

  private void begin(Exchange next, long time) {
    Lap before = lap;
    boolean queued = before != null && !before.heard && isAwaited(before);
    if (before != null && before.doubtfulBytes > 0 && time - before.lastMove < PAUSE) {
      // The client was waiting for them after all.
      before.settle();
    }
    stop(time);
    latest = next;
    lap = new Lap(next);
    lap.queued = queued;
    lap.lastMove = next.askedTime;
    lap.waitingSince = next.waitingSince;
  }

  private boolean isAwaited(Lap last) {
    if (last.exchange != latest) {
      // A library's own reader thread is always in a read.
      return last.exchange.line().isPresent();
    }
    return last.held || (!last.heard && (last.queued || last.exchange.looksAwaited));
  }

  /** A thread that was in a read when the trace began has a request that is not on record. */
  private void findOlderRequest(TraceRecord record) {
    boolean found =
        record.type == RecordType.BLOCKED && record.text().equals(RecordType.READ.label);
    if (lap == null && (found || (record.phase == Phase.ENTER && blocksForInput(record)))) {
      Exchange unseen = new Exchange(socket);
      unseen.thread = record.thread;
      unseen.askedTime = record.time;
      lap = new Lap(unseen);
      lap.lastMove = record.time;
      lap.waitingSince = record.time;
      lap.held = true;
      lap.inRead = true;
    }
    if (lap != null
        && (found || record.type == RecordType.SLOW)
        && record.thread == lap.exchange.thread) {
      lap.exchange.stack = record.value(found ? Values.BLOCKED_STACK : Values.SLOW_STACK);
    }
  }

  private static void listen(Lap lap, TraceRecord record) {
    boolean blocks = blocksForInput(record);
    if (!blocks && !record.type.reads()) {
      return;
    }
    long start = Math.max(lap.lastMove, record.time - record.duration);
    if (lap.held && !lap.inRead && start - lap.heldUntil > PAUSE) {
      // It had given up or was done, and now only checks the connection.
      lap.nanos += Math.max(0, lap.heldUntil - lap.waitingSince);
      lap.waitingSince = start;
    }
    lap.waitingSince = Math.min(lap.waitingSince, start);
    if (record.thread == lap.exchange.thread) {
      lap.held |= blocks;
      lap.inRead = record.phase == Phase.ENTER || record.insideRepeat;
      lap.heldUntil = Math.max(record.time, record.lastRepeatTime);
    }
  }

  private void hear(Lap current, TraceRecord record) {
    boolean late = current.heard && !current.held && record.time - current.lastMove > PAUSE;
    if (late && current.doubtfulBytes > 0) {
      stop(record.time);
      return;
    }
    if (current.exchange != latest && !isAwaited(current)) {
      lap = null;
      return;
    }
    current.doubtfulNanos += Math.max(0, record.time - current.waitingSince);
    current.doubtfulBytes += late || current.doubtfulBytes > 0 ? record.result : 0;
    current.lastMove = record.time;
    if (current.doubtfulBytes == 0 || current.doubtfulBytes > NOTICE_BYTES) {
      current.settle();
    }
    current.heard = true;
    current.held = false;
    current.waitingSince = conversation.isAlwaysWaiting() ? record.time : NOT_WAITING;
  }

  private void endIfStreamHas(Lap current, TraceRecord read) {
    if (read.result == SocketCalls.END_OF_STREAM && current.heard && current.held) {
      // Only the close told the client that the answer was whole.
      hear(current, read);
    }
    if (socket.isClient()
        && (read.result == SocketCalls.END_OF_STREAM || read.result == Values.THROWN)) {
      stop(read.time);
    }
  }

  private static boolean blocksForInput(TraceRecord record) {
    return record.type == RecordType.AWAIT
        ? (record.value(Values.AWAIT_EVENT) & SocketCalls.POLL_IN) != 0
        : record.type.reads() && record.value(Values.IO_BLOCKING) != 0;
  }
}
