package dev.shunt.core.shm.ring;

import dev.shunt.core.Buffers;
import dev.shunt.core.os.Memory;
import dev.shunt.core.os.Probe;
import dev.shunt.core.os.Word;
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
  private static final int RECALLED = 136;
  private static final int READER_ENDED = 144;

  /** The head lies as high in its word as the tail does in the gate, so that both wrap alike. */
  private static final int HEAD_SHIFT = 3;

  /** Below the head: the writer has taken the rest back, to send it over TCP. */
  private static final int WITHDRAWN = 1;

  private static final int PAGE_SIZE = 4096;

  public final int capacity;

  final Sample sample;

  private final Memory memory;

  /** Of the application's memory. Each end only puts, or only gets. */
  private final Probe probe;

  private final long control;
  private final long data;

  public Ring(Memory memory, long control, long data, int capacity) {
    this.memory = memory;
    this.control = control;
    this.data = data;
    this.capacity = capacity;
    this.sample = new Sample(memory, control);
    this.probe = new Probe(memory);
  }

  /** Called by the joiner, before it answers. */
  public void initialise() {
    memory.putLong(control + GATE, Gate.of(Gate.SHUT, 0));
    publishTcpCount(0);
    setMark(0);
    memory.putLong(control + HEAD, headWord(0));
    memory.putLong(control + RECALLED, 0);
    memory.putLong(control + READER_ENDED, 0);
    sample.initialise();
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
    long word = memory.getLongVolatile(control + HEAD);
    return checkedSpan(-(Word.beyond(word, tail << HEAD_SHIFT) >> HEAD_SHIFT));
  }

  /** The same for a thread that does not know the tail. Damage is left for a read to find. */
  boolean holdsBytes() {
    long gate = gate();
    try {
      return Word.isIntact(gate) && occupied(Gate.tail(gate)) > 0;
    } catch (IOException damaged) {
      // Or the head has moved past a tail that was loaded too early.
      return false;
    }
  }

  /** The reader has copied these bytes. Fails if the writer has withdrawn them meanwhile. */
  boolean release(long head, int length) throws IOException {
    if (memory.compareAndSetLong(control + HEAD, headWord(head), headWord(head + length))) {
      return true;
    }
    if (memory.getLongVolatile(control + HEAD) != withdrawnAt(head)) {
      throw Word.damaged();
    }
    cutTail(head);
    return false;
  }

  /** The writer takes back all from {@code head} on. Fails if the reader has got further. */
  boolean withdraw(long head) {
    boolean won = memory.compareAndSetLong(control + HEAD, headWord(head), withdrawnAt(head));
    if (won) {
      cutTail(head);
    }
    return won;
  }

  /** Both ends do it, so that neither waits for the other. The gate is retired already. */
  private void cutTail(long head) {
    memory.putLongRelease(control + GATE, Gate.of(Gate.RETIRED, head));
  }

  /** The reader asks for the unread bytes to be sent again over TCP. */
  void recall() {
    memory.putLongRelease(control + RECALLED, 1);
    retire();
  }

  boolean isRecalled() {
    return memory.getLongVolatile(control + RECALLED) != 0;
  }

  /** The reader's end is about to end its own output. Without this, a FIN means that it died. */
  void noteReaderEnded() {
    memory.putLongRelease(control + READER_ENDED, 1);
  }

  boolean hasReaderEnded() {
    return memory.getLongVolatile(control + READER_ENDED) != 0;
  }

  /** Points {@code view} at as many of these bytes as lie in one run. */
  Buffers wrap(Buffers view, long position, int length) {
    long index = position & (capacity - 1);
    return view.wrap(data + index, (int) Math.min(length, capacity - index));
  }

  /**
   * Returns false, having stored nothing that counts, if the bytes wrap or their buffer is gone.
   */
  boolean putStraight(long position, long source, long length) {
    long index = position & (capacity - 1);
    return index + length <= capacity && copy(source, data + index, length, source);
  }

  /**
   * Copies these bytes out and releases them. Returns false, having released nothing, at any
   * trouble.
   */
  boolean takeStraight(long head, long target, int length) {
    long index = head & (capacity - 1);
    return index + length <= capacity
        && copy(data + index, target, length, target)
        && memory.compareAndSetLong(control + HEAD, headWord(head), headWord(head + length));
  }

  void put(long position, Buffers from, long offset, int length) throws IOException {
    copyPieces(position, from, offset, length, true);
  }

  void get(long position, Buffers into, long offset, int length) throws IOException {
    copyPieces(position, into, offset, length, false);
  }

  private void copyPieces(long position, Buffers buffers, long offset, int length, boolean puts)
      throws IOException {
    long done = 0;
    do {
      long index = (position + done) & (capacity - 1);
      long step =
          Math.min(Math.min(length - done, capacity - index), buffers.contiguousAt(offset + done));
      long buffer = buffers.addressInPiece(offset + done);
      if (!copy(puts ? buffer : data + index, puts ? data + index : buffer, step, buffer)) {
        throw badAddress();
      }
      done += step;
    } while (done < length);
  }

  /**
   * Returns false if the application's buffer, which is one of the two, lies in a truncated file.
   */
  private boolean copy(long from, long to, long length, long buffer) {
    try {
      memory.copy(from, to, length);
      probe.require(buffer + length - 1);
      return true;
    } catch (InternalError truncated) {
      return false;
    }
  }

  /** What the kernel says of a buffer in a mapped file that has been truncated. */
  static IOException badAddress() {
    return new IOException("Bad address");
  }

  private static long headWord(long head) {
    return Word.of(head << HEAD_SHIFT);
  }

  private static long withdrawnAt(long head) {
    return Word.of(head << HEAD_SHIFT | WITHDRAWN);
  }

  private int checkedSpan(long span) throws IOException {
    if (span < 0 || span > capacity) {
      throw Word.damaged();
    }
    return (int) span;
  }
}
