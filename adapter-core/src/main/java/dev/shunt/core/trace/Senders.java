package dev.shunt.core.trace;

import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;

/**
 * Notes from where turns are sent. Nobody knows which request will be a connection's last, so each
 * gets a stack as far as a budget allows. That is cheap until it is turned into text, which happens
 * only if the connection then lies idle, had lain idle, or is due for a sample.
 */
final class Senders {
  private static final long NANOS_PER_STACK = 200_000;
  private static final long MAX_SAVED_NANOS = 2000 * NANOS_PER_STACK;
  private static final int FIRST_SAMPLE = 4;

  /** A prime, so that each request of a loop gets its turn. */
  private static final int SAMPLE_EVERY = 127;

  private final Recorder recorder;
  private final Stacks stacks;

  /** Up to when the budget is spent. A race only lets one more stack through. */
  private volatile long spentUntil = System.nanoTime() - MAX_SAVED_NANOS;

  Senders(Recorder recorder, Stacks stacks) {
    this.recorder = recorder;
    this.stacks = stacks;
  }

  /** Comes after a write that has begun a turn, outside the recorder's monitor. */
  void began(SocketSubject socket, long now, boolean wasIdle) {
    long turns = ++socket.turnsSent;
    socket.sentFrom = null;
    if (turns == FIRST_SAMPLE || turns % SAMPLE_EVERY == 0 || (wasIdle && !socket.serves)) {
      emit(socket, new Throwable().getStackTrace());
    } else if (!socket.serves && now - spentUntil >= 0) {
      spentUntil = now - Math.min(now - spentUntil, MAX_SAVED_NANOS) + NANOS_PER_STACK;
      socket.sentFrom = new Throwable();
    }
  }

  void noteIdle(SocketSubject socket) {
    Throwable origin = socket.sentFrom;
    if (origin != null) {
      StackTraceElement[] stack = origin.getStackTrace();
      synchronized (recorder) {
        if (socket.sentFrom == origin) {
          socket.sentFrom = null;
          emit(socket, stack);
        }
      }
    }
  }

  private void emit(SocketSubject socket, StackTraceElement[] stack) {
    synchronized (recorder) {
      long number = stacks.numberOf(stack);
      TraceRecord note = recorder.noteOfProcess(RecordType.SENDER).add(number);
      note.subject = socket.id;
      recorder.emit(note);
    }
  }
}
