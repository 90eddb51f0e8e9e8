package dev.shunt.core.os;

import java.io.IOException;

/**
 * A word that changes in place in a mapped file: a 48-bit value under 16 check bits, so that a
 * stray write is noticed rather than believed. Values wrap.
 */
public final class Word {
  private static final int CHECK_BITS = 16;
  private static final long VALUE_MASK = -1L >>> CHECK_BITS;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private Word() {}

  /** Never 0, so wiped memory fails the check too. */
  public static long of(long value) {
    long kept = value & VALUE_MASK;
    return ((kept + 1) * GOLDEN_RATIO & ~VALUE_MASK) | kept;
  }

  public static boolean isIntact(long word) {
    return of(word) == word;
  }

  /** The value of a word that is known to be intact. */
  public static long unchecked(long word) {
    return word & VALUE_MASK;
  }

  public static long value(long word) throws IOException {
    if (!isIntact(word)) {
      throw damaged();
    }
    return unchecked(word);
  }

  /** How far the word's value lies beyond {@code position}; negative if it lies before. */
  public static long beyond(long word, long position) throws IOException {
    return distance(value(word), position);
  }

  /** The same for a word that is known to be intact. */
  public static long distance(long word, long position) {
    return (word - position) << CHECK_BITS >> CHECK_BITS;
  }

  public static IOException damaged() {
    return new IOException("Shunt: the connection's shared memory is damaged");
  }
}
