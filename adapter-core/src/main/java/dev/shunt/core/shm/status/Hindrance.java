package dev.shunt.core.shm.status;

import java.util.Locale;

/**
 * Why the ring does not pay for a connection that has paired. Of its two ends' the later one here
 * is the better explanation. Status files hold the position.
 */
public enum Hindrance {
  LONG_WAITS(
      "its readers wait longer than the spin option, and so sleep",
      "none, and more cores would not help; a longer spin would, at the cost of processor time"),
  SLOW_READER(
      "its reader falls behind, so the ring is full",
      "none: the reader sets the pace on either path"),
  BUSY_CORES(
      "other work keeps its spinning threads off the processor",
      "more cores, or a higher CPU quota, would let it use the ring"),
  FILES("it mostly sends files, which the kernel does with no copy", "none is needed");

  public final String sentence;
  public final String remedy;

  Hindrance(String sentence, String remedy) {
    this.sentence = sentence;
    this.remedy = remedy;
  }

  /** Such as {@code busy-cores}. */
  public String code() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
