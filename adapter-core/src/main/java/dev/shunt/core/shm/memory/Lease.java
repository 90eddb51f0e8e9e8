package dev.shunt.core.shm.memory;

import dev.shunt.core.os.Memory;
import dev.shunt.core.os.Word;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The words of a segment by which it passes from one connection of two processes to their next.
 * {@code model/lease.pml} checks the transitions, and {@code docs/protocol.md} lists them.
 */
final class Lease {
  private static final int IN_USE = 0;
  private static final int ONE_LEFT = 1;
  private static final int FREE = 2;
  private static final int PROPOSED = 3;
  private static final int DROPPED = 4;

  /** Above the state lies a number that rises with each proposal, so that no two look alike. */
  private static final int STATE_BITS = 3;

  private static final int STATE_MASK = (1 << STATE_BITS) - 1;

  // Offsets in the segment.
  private static final int STATE = 96;
  private static final int CLIENT_PORT_AND_STAMP = 112;
  private static final int CLIENT_ADDRESS = 120;
  private static final int ADDRESS_BYTES = 16;

  private final Memory memory;
  private final long base;

  Lease(Memory memory, long base) {
    this.memory = memory;
    this.base = base;
  }

  /** Called by the first joiner, before it answers. */
  void begin() {
    memory.putLong(base + STATE, Word.of(IN_USE));
  }

  /** Ends this end's use, unless the other has ended its own already. */
  boolean leaveFirst() {
    return move(word(), IN_USE, ONE_LEFT);
  }

  /** Asked by an end that could not leave first. If so, the segment is this end's alone. */
  boolean isLeftByPeer() {
    return stateOf(word()) == ONE_LEFT;
  }

  /** Comes after the wipe. */
  boolean leaveLast() {
    return move(word(), ONE_LEFT, FREE);
  }

  boolean isFree() {
    return stateOf(word()) == FREE;
  }

  /** Only the dialling process proposes, so it has the segment to itself while that is free. */
  boolean propose(InetSocketAddress client, int stamp) {
    long word = word();
    if (stateOf(word) != FREE) {
      return false;
    }
    ByteBuffer address = addressOf(client);
    memory.putLongRelease(base + CLIENT_PORT_AND_STAMP, portAndStamp(client, stamp));
    memory.putLongRelease(base + CLIENT_ADDRESS, address.getLong(0));
    memory.putLongRelease(base + CLIENT_ADDRESS + Long.BYTES, address.getLong(Long.BYTES));
    long number = (Word.unchecked(word) >>> STATE_BITS) + 1;
    return memory.compareAndSetLong(base + STATE, word, Word.of(number << STATE_BITS | PROPOSED));
  }

  boolean isProposedTo(InetSocketAddress client, int stamp) {
    return stateOf(word()) == PROPOSED && names(client, stamp);
  }

  /** The word is loaded first, so the endpoint is that of the very proposal that it takes. */
  boolean accept(InetSocketAddress client, int stamp) {
    long word = word();
    return names(client, stamp) && move(word, PROPOSED, IN_USE);
  }

  /** Fails if the peer has accepted. */
  boolean withdraw() {
    return move(word(), PROPOSED, FREE);
  }

  /** Tells the peer that this end will never use the segment again. */
  void drop() {
    memory.putLongRelease(base + STATE, Word.of(DROPPED));
  }

  boolean isDropped() {
    return stateOf(word()) == DROPPED;
  }

  private boolean names(InetSocketAddress client, int stamp) {
    if (memory.getLongVolatile(base + CLIENT_PORT_AND_STAMP) != portAndStamp(client, stamp)) {
      return false;
    }
    ByteBuffer address = addressOf(client);
    return memory.getLongVolatile(base + CLIENT_ADDRESS) == address.getLong(0)
        && memory.getLongVolatile(base + CLIENT_ADDRESS + Long.BYTES)
            == address.getLong(Long.BYTES);
  }

  private boolean move(long word, int from, int to) {
    return stateOf(word) == from
        && memory.compareAndSetLong(base + STATE, word, Word.of((word & ~STATE_MASK) | to));
  }

  private long word() {
    return memory.getLongVolatile(base + STATE);
  }

  /** A damaged segment is as good as dropped. */
  private static int stateOf(long word) {
    return Word.isIntact(word) ? (int) word & STATE_MASK : DROPPED;
  }

  private static long portAndStamp(InetSocketAddress client, int stamp) {
    return (long) stamp << Short.SIZE | client.getPort();
  }

  private static ByteBuffer addressOf(InetSocketAddress endpoint) {
    return ByteBuffer.allocate(ADDRESS_BYTES)
        .order(ByteOrder.nativeOrder())
        .put(endpoint.getAddress().getAddress());
  }
}
