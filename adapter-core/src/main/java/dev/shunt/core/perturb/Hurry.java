package dev.shunt.core.perturb;

/** Times a held read out early. Only the thread that reads may call. */
final class Hurry {
  private long began;

  /** What was left of the timeout at the last wait, which within one read only falls; else 0. */
  private long lastLeft;

  /** Whether the read that waits now, with so much of its timeout left, has waited long enough. */
  boolean isDue(long hurryNanos, long left) {
    long now = System.nanoTime();
    began = left > lastLeft ? now : began;
    boolean due = hurryNanos > 0 && now - began >= hurryNanos;
    lastLeft = due ? 0 : left;
    return due;
  }
}
