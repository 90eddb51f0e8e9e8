package dev.shunt.core.trace;

import dev.shunt.core.format.Layout;
import dev.shunt.core.format.RecordText;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.core.format.TraceWriter;
import dev.shunt.core.format.Values;
import dev.shunt.core.support.Log;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts one process's records in order, counts repeats in place of recording them, and hands each
 * record to the file and the printer. Its monitor is never held across a call on a socket, and
 * nothing done under it reaches a hook.
 */
final class Recorder {
  private static final int KNOWN_THREAD_SLOTS = 4096;

  final long payloadLimit;

  private final Log log;
  private final @Nullable Log printer;
  private final TraceRecord note = new TraceRecord();
  private final TraceRecord threadNote = new TraceRecord();
  private final long[] knownThreads = new long[KNOWN_THREAD_SLOTS];

  /** When a call last returned, by the thread's slot. */
  private final long[] lastCalls = new long[KNOWN_THREAD_SLOTS];

  /** Null if no file was asked for, and once recording has stopped. */
  private @Nullable TraceWriter file;

  private long lastTime;

  private boolean warned;
  private @Nullable TraceFiles files;
  private @Nullable Restatement restatement;

  /** The end of the list of calls that are entered. */
  private @Nullable Call latestEntered;

  Recorder(@Nullable Log printer, Log log, long payloadLimit) {
    this.printer = printer;
    this.log = log;
    this.payloadLimit = payloadLimit;
  }

  synchronized void open(TraceFiles files, Restatement restatement) throws IOException {
    this.file = files.createFirst();
    this.files = files;
    this.restatement = restatement;
  }

  synchronized boolean isRecording() {
    return file != null;
  }

  /** 0 if it has made none. Threads can share a slot, which only hides a sighting or adds one. */
  synchronized long lastCallOf(long thread) {
    return lastCalls[(int) thread & (KNOWN_THREAD_SLOTS - 1)];
  }

  int part() {
    return files == null ? 0 : files.part();
  }

  synchronized List<Call> callsInProgress() {
    List<Call> calls = new ArrayList<>();
    for (Call call = latestEntered; call != null; call = call.earlier) {
      calls.add(call);
    }
    return calls;
  }

  @SuppressWarnings("deprecation") // Its replacement is not in JDK 17.
  static long currentThread() {
    return Thread.currentThread().getId();
  }

  /** Begins a call that cannot block, and that nothing in another process depends on. */
  Call start(Call call) {
    call.startTime = System.nanoTime();
    return call;
  }

  /** Begins a call and puts it on record. */
  synchronized Call enter(Call call) {
    Subject.Streak streak = call.mayRepeat() ? call.subject.findStreak(call.signature()) : null;
    call.startTime = System.nanoTime();
    if (streak != null && streak.counting) {
      call.enteredAs = streak;
      count(streak, true, call.startTime);
    } else {
      emit(call.record, call.startTime);
    }
    // An error may have thrown the last use of this call past its return.
    unlink(call);
    call.enteredBy = Thread.currentThread();
    call.earlier = latestEntered;
    if (latestEntered != null) {
      latestEntered.later = call;
    }
    latestEntered = call;
    return call;
  }

  void threw(Call call, Throwable thrown) {
    call.record.error = thrown.toString();
    returned(call, Values.THROWN);
  }

  synchronized void returned(Call call, long result) {
    long now = System.nanoTime();
    TraceRecord record = call.record;
    lastCalls[(int) record.thread & (KNOWN_THREAD_SLOTS - 1)] = now;
    record.phase = Phase.RETURN;
    record.duration = now - call.startTime;
    record.result = result;
    unlink(call);
    if (call.enteredAs != null) {
      count(call.enteredAs, false, now);
    }
    if (call.madeProgress()) {
      call.subject.progress++;
      call.subject.endStreaks();
      emit(record, now);
    } else if (call.mayRepeat()) {
      countOrEmit(call, now);
    } else {
      emit(record, now);
    }
  }

  /** The note to fill in and {@link #emit}, without leaving the monitor between. */
  TraceRecord note(RecordType type, long subject) {
    note.thread = currentThread();
    return note.reset(type, Phase.NOTE, subject);
  }

  /** One that concerns no thread. */
  TraceRecord noteOfProcess(RecordType type) {
    note.thread = 0;
    return note.reset(type, Phase.NOTE, 0);
  }

  synchronized void emit(TraceRecord record) {
    emit(record, System.nanoTime());
  }

  /** A note on behalf of a thread that has been introduced, and may have ended since. */
  synchronized void emitFor(long thread, RecordType type, long value) {
    noteOfProcess(type).add(value).thread = thread;
    lastTime = System.nanoTime();
    note.time = lastTime;
    append(note);
  }

  /** Names a thread other than the current one, for a note on its behalf. */
  synchronized void introduce(long thread, String name) {
    knownThreads[(int) thread & (KNOWN_THREAD_SLOTS - 1)] = thread;
    threadNote.reset(RecordType.THREAD, Phase.NOTE, 0).setText(name).thread = thread;
    threadNote.time = lastTime;
    append(threadNote);
  }

  synchronized void stop(Layout.Status status, @Nullable String cause) {
    TraceWriter closing = file;
    file = null;
    try {
      if (closing != null) {
        closing.close(status);
      }
    } catch (IOException cannotTrim) {
      // The header already says where the records end.
    }
    if (cause != null && files != null && !warned) {
      warned = true;
      log.log(Log.Level.WARN, "recording has stopped, and the trace is incomplete: " + cause);
    }
  }

  private void unlink(Call call) {
    if (call.enteredBy == null) {
      return;
    }
    if (call.earlier != null) {
      call.earlier.later = call.later;
    }
    if (call.later != null) {
      call.later.earlier = call.earlier;
    } else {
      latestEntered = call.earlier;
    }
    call.enteredBy = null;
    call.earlier = null;
    call.later = null;
  }

  private void countOrEmit(Call call, long now) {
    long signature = call.signature();
    Subject.Streak streak = call.subject.findStreak(signature);
    if (streak != null && streak.outcome != call.outcome()) {
      call.subject.endStreaks();
      streak = null;
    }
    if (streak == null) {
      emit(call.record, now);
      call.subject.beginStreak(signature, call.outcome());
    } else if (streak.counting) {
      if (++streak.repeats == 1) {
        print(call.record, " (further repeats are not shown)");
      }
      count(streak, false, now);
    } else {
      emit(call.record, now);
      call.record.phase = Phase.REPEAT;
      streak.counters = emit(call.record, now);
      streak.part = part();
      streak.recordTime = now;
      streak.counting = true;
    }
  }

  private void count(Subject.Streak streak, boolean inside, long now) {
    try {
      if (file != null && streak.part == part()) {
        file.count(streak.counters, streak.repeats, inside, now - streak.recordTime);
      }
    } catch (IOException failure) {
      stop(Layout.Status.WRITE_FAILED, String.valueOf(failure.getMessage()));
    }
  }

  /** Returns what {@link TraceWriter#append} does. */
  private long emit(TraceRecord record, long now) {
    record.time = now;
    lastTime = now;
    if (record.type != RecordType.PROCESS
        && record.thread != 0
        && knownThreads[(int) record.thread & (KNOWN_THREAD_SLOTS - 1)] != record.thread) {
      introduce(record.thread, Thread.currentThread().getName());
    }
    if (printer != null && isWorthALine(record)) {
      print(record, "");
    }
    return append(record);
  }

  private void print(TraceRecord record, String remark) {
    if (printer != null) {
      printer.log(
          Log.Level.TRACE,
          "(" + Thread.currentThread().getName() + ") " + RecordText.describe(record) + remark);
    }
  }

  private static boolean isWorthALine(TraceRecord record) {
    return switch (record.type) {
      case PROCESS,
          THREAD,
          STACK,
          DATA,
          DIGEST,
          GATE,
          SLOW,
          STILL,
          ENDED,
          PLAINTEXT,
          SIGHTING,
          QUEUES,
          SENDER ->
          false;
      default -> record.phase == Phase.RETURN || record.phase == Phase.NOTE;
    };
  }

  private long append(TraceRecord record) {
    try {
      return file == null ? 0 : appendOrRoll(file, record);
    } catch (TraceWriter.LimitReached full) {
      stop(Layout.Status.LIMIT_REACHED, "it has reached trace-limit");
    } catch (IOException | RuntimeException | OutOfMemoryError failure) {
      stop(Layout.Status.WRITE_FAILED, String.valueOf(failure.getMessage()));
    }
    return 0;
  }

  private long appendOrRoll(TraceWriter current, TraceRecord record) throws IOException {
    try {
      return current.append(record);
    } catch (TraceWriter.LimitReached full) {
      if (files == null || restatement == null || !files.rolls()) {
        throw full;
      }
      for (Call call : callsInProgress()) {
        if (call.enteredAs != null) {
          count(call.enteredAs, false, lastTime);
        }
      }
      // A part says that it is full only once its successor is there, whenever a kill comes.
      TraceWriter next = files.createNext();
      file = next;
      Arrays.fill(knownThreads, 0);
      try {
        restatement.write(next, files.part(), lastTime);
      } finally {
        current.close(Layout.Status.LIMIT_REACHED);
      }
      return next.append(record);
    }
  }
}
