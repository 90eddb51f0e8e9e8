package dev.shunt.core.trace;

import dev.shunt.core.Buffers;
import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Notes who waits for an answer once that has turned slow, since a stack costs too much to take on
 * every call.
 */
final class SlowWaits {

  private static final long MIN_NANOS = 1_000_000;

  /** A wait's length times the pause since the last stack, in ms², at which it earns one. */
  private static final double EARNS_A_STACK = 1000;

  /** Another thread's stack stops the whole JVM for a moment. */
  private static final int STACKS_PER_TICK = 32;

  private final Tracer tracer;
  private final Recorder recorder;
  private final Stacks stacks;
  private final Host host;

  // Under the recorder's monitor.

  private long lastStackTime = System.nanoTime() - Integer.MAX_VALUE;

  SlowWaits(Tracer tracer, Recorder recorder, Stacks stacks, Host host) {
    this.tracer = tracer;
    this.recorder = recorder;
    this.stacks = stacks;
    this.host = host;
  }

  /** Under the recorder's monitor, just after the call's return is on record. */
  void moved(SocketSubject socket, boolean sent, long now, Buffers bytes, long offset, long count) {
    Turn turn = socket.turn;
    long waited = now - turn.lastMove;
    if (waited >= MIN_NANOS
        && turn.hasBegun()
        && turn.sent != sent
        && sent == socket.serves
        && waited / 1e6 * ((now - lastStackTime) / 1e6) >= EARNS_A_STACK
        && recorder.isRecording()) {
      lastStackTime = now;
      note(socket, Recorder.currentThread(), stacks.numberOfCurrent());
    }
    boolean keepsHead = sent != socket.serves && recorder.payloadLimit > 0;
    turn.moved(sent, now, keepsHead ? bytes : null, offset, count);
  }

  /** Looks after the waits that have not ended. */
  void look() {
    List<SocketSubject> due = new ArrayList<>();
    List<Thread> readers = new ArrayList<>();
    synchronized (recorder) {
      long now = System.nanoTime();
      Set<SocketSubject> withReader = new HashSet<>();
      for (Call call : recorder.callsInProgress()) {
        if (call.subject instanceof SocketSubject socket) {

          if (call.awaitsInput()
              && !socket.serves
              && (socket.turn.sent
                  || !socket.turn.hasBegun()
                  || socket.turn.sender == call.caller())) {
            withReader.add(socket);
            if (due.size() < STACKS_PER_TICK && socket.turn.takeNoteIfDue(now)) {
              due.add(socket);
              readers.add(call.caller());
            }
          }
        }
      }
      noteOtherRequests(withReader, now);
    }
    for (int i = 0; i < due.size(); i++) {
      Thread sender = due.get(i).turn.sender;
      noteStackOf(readers.get(i), due.get(i));
      if (sender != null && sender != readers.get(i)) {
        noteStackOf(sender, due.get(i));
      }
    }
  }

  /** No thread is known to wait for these, so they get no stack, but their first bytes matter. */
  private void noteOtherRequests(Set<SocketSubject> withReader, long now) {
    for (TcpSocket open : host.sockets().snapshot()) {
      SocketSubject socket = tracer.knownSubjectOf(open);
      if (socket != null
          && socket.turn.hasBegun()
          && socket.turn.sent != socket.serves
          && !withReader.contains(socket)
          && socket.turn.takeNoteIfDue(now)) {
        note(socket, 0, 0);
      }
    }
  }

  @SuppressWarnings("deprecation") // Thread.threadId is not in JDK 17.
  private void noteStackOf(Thread thread, SocketSubject socket) {
    StackTraceElement[] stack = thread.getStackTrace();
    synchronized (recorder) {
      // Otherwise bytes have moved meanwhile, and the thread may be anywhere.
      if (socket.turn.notedAge > 0 && stack.length > 0) {
        recorder.introduce(thread.getId(), thread.getName());
        note(socket, thread.getId(), stacks.numberOf(stack));
      }
    }
  }

  private void note(SocketSubject socket, long thread, long stack) {
    TraceRecord note = recorder.note(RecordType.SLOW, socket.id).add(stack);
    note.thread = thread;
    recorder.emit(socket.turn.addHeadTo(note));
  }
}
