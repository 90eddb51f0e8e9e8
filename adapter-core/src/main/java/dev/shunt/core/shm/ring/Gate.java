package dev.shunt.core.shm.ring;

import dev.shunt.core.os.Word;
import java.io.IOException;

/**
 * The word that holds a ring's tail and its state. {@code model/gate.pml} checks the transitions,
 * and {@code docs/protocol.md} lists them.
 */
final class Gate {
  /** The reader may be asleep: bytes go over TCP. */
  static final int SHUT = 0;

  /** The ring is empty and the reader will look at it before it sleeps. */
  static final int INVITED = 1;

  /** The writer has set the mark, and bytes go into the ring. */
  static final int OPEN = 2;

  /** The writer has gone back to TCP, and the ring is draining. */
  static final int SEALED = 3;

  /** As sealed, for good. The count of TCP bytes no longer holds. */
  static final int RETIRED = 4;

  private static final int STATE_BITS = 3;
  private static final int STATE_MASK = (1 << STATE_BITS) - 1;

  private Gate() {}

  static long of(int state, long tail) {
    return Word.of(tail << STATE_BITS | state);
  }

  static int state(long gate) {
    return (int) gate & STATE_MASK;
  }

  static long withState(long gate, int state) {
    return Word.of((gate & ~STATE_MASK) | state);
  }

  /** Whether the writer's next bytes may go into the ring. */
  static boolean admits(long gate) {
    return state(gate) == OPEN || state(gate) == INVITED;
  }

  /** Of a gate that is intact. */
  static long tail(long gate) {
    return Word.unchecked(gate) >>> STATE_BITS;
  }

  /** How far one gate's tail lies beyond another's, if both are intact and in one state. */
  static int distance(long gate, long earlier) {
    return (int) ((gate - earlier) >> STATE_BITS);
  }

  /** How far the tail lies beyond {@code position}. */
  static long tailBeyond(long gate, long position) throws IOException {
    return Word.beyond(gate, position << STATE_BITS) >> STATE_BITS;
  }
}
