package dev.shunt.analysis.diff;

/**
 * A 64-bit hash, built on SplitMix64's finaliser. It guards against chance, not against forgery.
 */
final class Hash {
  private Hash() {}

  /** For a given {@code hash}, no two values give the same result. */
  static long mix(long hash, long value) {
    return scramble(scramble(hash + 0x9E3779B97F4A7C15L) ^ value);
  }

  private static long scramble(long value) {
    long bits = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }
}
