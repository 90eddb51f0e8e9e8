package dev.shunt.core.trace;

import dev.shunt.core.Buffers;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import org.jspecify.annotations.Nullable;

/** The bytes that have last moved one way on a socket. Under the recorder's monitor. */
final class Turn {
  private static final int HEAD_BYTES = 64;

  boolean sent;
  long lastMove = System.nanoTime();

  /** Null until the socket has sent. */
  @Nullable Thread sender;

  /** How long the wait that follows it had lasted at the last note on that; 0 if there is none. */
  long notedAge;

  private final byte[] head = new byte[HEAD_BYTES];
  private int headLength;
  private boolean begun;

  boolean hasBegun() {
    return begun;
  }

  void moved(boolean nowSent, long time, @Nullable Buffers bytes, long offset, long count) {
    if (!begun || nowSent != sent || time - lastMove > Values.MESSAGE_PAUSE_NANOS) {
      headLength = bytes == null ? 0 : (int) Math.min(count, HEAD_BYTES);
      if (bytes != null) {
        bytes.copyOut(offset, head, headLength);
      }
    }
    if (nowSent) {
      sender = Thread.currentThread();
    }
    begun = true;
    sent = nowSent;
    lastMove = time;
    notedAge = 0;
  }

  /**
   * One is due each time the wait has doubled, so that a killed process's trace shows its length.
   */
  boolean takeNoteIfDue(long now) {
    if (now - lastMove < Math.max(Values.MESSAGE_PAUSE_NANOS, 2 * notedAge)) {
      return false;
    }
    notedAge = now - lastMove;
    return true;
  }

  void forgetNotes() {
    notedAge = 0;
  }

  TraceRecord addHeadTo(TraceRecord note) {
    System.arraycopy(head, 0, note.reserveData(headLength), 0, headLength);
    return note;
  }
}
