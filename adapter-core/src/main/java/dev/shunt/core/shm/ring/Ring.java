package dev.shunt.core.shm.ring;

import dev.shunt.core.Buffers;
import dev.shunt.core.Memory;
import dev.shunt.core.Word;
import java.io.IOException;

/**
 * One direction's shared memory: its control words and its bytes. Every access to the bytes is
 * masked, so no value that the peer wrote can lead out of bounds.
 */
public final class Ring {
  /** Room for the control words. Processors fetch lines in pairs, so each side has 128 bytes. */
  public static final int CONTROL_SIZE = 256;

  // The writer's line, which a waiting reader watches.
  private static final int GATE = 0;
  private static final int TCP_COUNT = 8;
  private static final int MARK = 16;

  // The reader's line, which the writer loads only when it runs out of room.
  private static final int HEAD = 128;

  private static final int PAGE_SIZE = 4096;

  public final int capacity;

  private final Memory memory;
  private final long control;
  private final long data;

  public Ring(Memory memory, long control, long data, int capacity) {
    this.memory = memory;
    this.control = control;
    this.data = data;
    this.capacity = capacity;
  }

  /** Called by the joiner, before it answers. */
  public void initialise() {
    memory.putLong(control + GATE, Gate.of(Gate.SHUT, 0));
    publishTcpCount(0);
    setMark(0);
    publishHead(0);
  }

  /** Makes a ring that both ends have left as good as new. */
  public void wipe() {
    long gate = gate();
    // A writer may have copied a piece beyond the tail, and then lost its race for the gate.
    long used = Word.isIntact(gate) ? Gate.tail(gate) + Outbound.MAX_PUBLISHED : capacity;
    memory.clear(data, Math.min(used, capacity));
    initialise();
  }

  /** A read maps many pages in one fault, where the writes of a first lap would fault on each. */
  public void mapPages() {
    for (int offset = 0; offset < capacity; offset += PAGE_SIZE) {
      memory.getLongVolatile(data + offset);
    }
  }

  long gate() {
    return memory.getLongVolatile(control + GATE);
  }

  boolean compareAndSetGate(long expected, long gate) {
    return memory.compareAndSetLong(control + GATE, expected, gate);
  }

  /** Either side may call, from any thread. A damaged gate is left for its readers to find. */
  public void retire() {
    long gate;
    do {
      gate = gate();
    } while (Word.isIntact(gate) && !compareAndSetGate(gate, Gate.withState(gate, Gate.RETIRED)));
  }

  /** How many bytes lie between {@code head} and the gate's tail. */
  int unread(long gate, long head) throws IOException {
    return checkedSpan(Gate.tailBeyond(gate, head));
  }

  /** The word that counts what the writer has sent over TCP. Load it before the gate. */
  long tcpCount() {
    return memory.getLongVolatile(control + TCP_COUNT);
  }

  void publishTcpCount(long sent) {
    memory.putLongRelease(control + TCP_COUNT, Word.of(sent));
  }

  /** The word that counts the TCP bytes which precede the ring's. Load it after the gate. */
  long mark() {
    return memory.getLongVolatile(control + MARK);
  }

  /** The compare-and-set that opens the gate publishes it. */
  void setMark(long sent) {
    memory.putLongRelease(control + MARK, Word.of(sent));
  }

  /** How many of the bytes before {@code tail} the reader has yet to release. */
  int occupied(long tail) throws IOException {
    return checkedSpan(-Word.beyond(memory.getLongVolatile(control + HEAD), tail));
  }

  void publishHead(long head) {
    memory.putLongRelease(control + HEAD, Word.of(head));
  }

  void put(long position, Buffers from, long offset, int length) throws IOException {
    long done = 0;
    do {
      long index = (position + done) & (capacity - 1);
      long step =
          Math.min(Math.min(length - done, capacity - index), from.contiguousAt(offset + done));
      memory.copyChecked(from.addressInPiece(offset + done), data + index, step);
      done += step;
    } while (done < length);
  }

  void get(long position, Buffers into, long offset, int length) {
    long done = 0;
    do {
      long index = (position + done) & (capacity - 1);
      long step =
          Math.min(Math.min(length - done, capacity - index), into.contiguousAt(offset + done));
      memory.copy(data + index, into.addressInPiece(offset + done), step);
      done += step;
    } while (done < length);
  }

  private int checkedSpan(long span) throws IOException {
    if (span < 0 || span > capacity) {
      throw Word.damaged();
    }
    return (int) span;
  }
}
