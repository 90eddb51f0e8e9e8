package dev.shunt.core.os;

/**
 * Finds out at once that a mapped file has been truncated. The JVM skips an access that faults, and
 * throws {@link InternalError} at some later point, which may lie in the application. So put the
 * accesses and then {@link #require} in one {@code try}, and catch that error. One thread at a time
 * may use it.
 */
public final class Probe {
  private static final byte CANARY = (byte) 0xa5;

  private final Memory memory;
  private final byte[] cell = new byte[1];

  public Probe(Memory memory) {
    this.memory = memory;
  }

  /** Files are cut from the end, so the last byte that was used speaks for those before it. */
  public void require(long address) {
    if (!overwrites(CANARY, address) && !overwrites((byte) ~CANARY, address)) {
      memory.raiseFault();
    }
  }

  /** A load that faults gives any value, but a copy that faults leaves its target alone. */
  private boolean overwrites(byte canary, long address) {
    cell[0] = canary;
    memory.copyToArray(address, cell, 0, 1);
    return cell[0] != canary;
  }
}
