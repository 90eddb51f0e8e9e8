package dev.shunt.analysis.request;

import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.Values;
import org.jspecify.annotations.Nullable;

/**
 * Times turns, whose ends no protocol marks: up to their last bytes, or for as long as they were
 * waited for.
 */
final class Stopwatch {
  private static final long PAUSE = Values.MESSAGE_PAUSE_NANOS;

  /** After a pause, so few bytes may be a heartbeat or a goodbye, and no part of the answer. */
  private static final long NOTICE_BYTES = 128;

  private final Conversation conversation;
  private @Nullable Lap lap;

  /** The turn that is being timed. */
  private static final class Lap {
    final Request request;

    /** Whether it is older than the trace. */
    boolean older;

    boolean heard;
    long nanos;
    long end;

    /** Of the wait for the next bytes. */
    long waitingSince;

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

    Lap(Request request) {
      this.request = request;
      this.lastMove = request.askedTime;
      this.waitingSince = request.waitingSince;
    }

    void settle() {
      nanos += doubtfulNanos;
      end = lastMove;
      doubtfulNanos = 0;
      doubtfulBytes = 0;
    }

    boolean isAwaited() {
      // A library's own reader thread is always in a read.
      return older
          ? request.line().isPresent()
          : held || (!heard && (queued || request.looksAwaited));
    }
  }

  Stopwatch(Conversation conversation) {
    this.conversation = conversation;
  }

  boolean isRunning() {
    return lap != null;
  }

  void begin(Request next, long time) {
    Lap before = lap;
    boolean queued = before != null && !before.heard && before.isAwaited();
    if (before != null && before.doubtfulBytes > 0 && time - before.lastMove < PAUSE) {
      // The client was waiting for them after all.
      before.settle();
    }
    stop(time);
    lap = new Lap(next);
    lap.queued = queued;
  }

  void beginOlder(Request unseen) {
    lap = new Lap(unseen);
    lap.older = true;
    lap.waitingSince = unseen.askedTime;
    lap.held = true;
    lap.inRead = true;
  }

  void noteStackOfOlder(TraceRecord note) {
    if (lap != null && lap.older && note.thread == lap.request.thread) {
      lap.request.stack = note.value(Values.SLOW_STACK);
    }
  }

  void asked(long time) {
    if (lap != null && !lap.heard) {
      lap.lastMove = time;
      lap.held = false;
      lap.waitingSince = lap.request.waitingSince;
    }
  }

  void listen(TraceRecord call, boolean blocks) {
    Lap current = lap;
    if (current == null) {
      return;
    }
    long start = Math.max(current.lastMove, call.time - call.duration);
    if (current.held && !current.inRead && start - current.heldUntil > PAUSE) {
      // It had given up or was done, and now only checks the connection.
      current.nanos += Math.max(0, current.heldUntil - current.waitingSince);
      current.waitingSince = start;
    }
    current.waitingSince = Math.min(current.waitingSince, start);
    if (call.thread == current.request.thread) {
      current.held |= blocks;
      current.inRead = call.phase == Phase.ENTER || call.insideRepeat;
      current.heldUntil = Math.max(call.time, call.lastRepeatTime);
    }
  }

  void hear(long time, long count) {
    Lap current = lap;
    if (current == null) {
      return;
    }
    boolean late = current.heard && !current.held && time - current.lastMove > PAUSE;
    if (late && current.doubtfulBytes > 0) {
      stop(time);
      return;
    }
    if (current.older && !current.isAwaited()) {
      drop();
      return;
    }
    current.doubtfulNanos += Math.max(0, time - current.waitingSince);
    current.doubtfulBytes += late || current.doubtfulBytes > 0 ? count : 0;
    current.lastMove = time;
    if (current.doubtfulBytes == 0 || current.doubtfulBytes > NOTICE_BYTES) {
      current.settle();
    }
    current.heard = true;
    current.held = false;
    current.waitingSince = conversation.isAlwaysWaiting() ? time : Request.NOT_YET;
  }

  void answersEnded(long time, boolean orderly) {
    if (orderly && lap != null && lap.heard && lap.held) {
      // Only the close told the client that the answer was whole.
      hear(time, 0);
    }
    stop(time);
  }

  /** The turn ends, and how long it took is unknown. */
  void drop() {
    Lap last = lap;
    lap = null;
    if (last != null) {
      conversation.end(last.request);
    }
  }

  /** Nothing more comes for the present turn after this time. */
  void stop(long time) {
    Lap last = lap;
    if (last == null) {
      return;
    }
    Request request = last.request;
    long until = last.held && !last.inRead ? last.heldUntil : time;
    long waited = Math.max(0, until - last.waitingSince);
    boolean unfinished = last.isAwaited() && (waited > PAUSE || (last.held && !last.heard));
    request.timed = unfinished || last.heard;
    request.finished = !unfinished;
    request.nanos = last.nanos + (unfinished ? waited : 0);
    request.endTime = unfinished ? until : last.end;
    drop();
  }
}
