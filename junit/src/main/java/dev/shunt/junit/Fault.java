package dev.shunt.junit;

/** Rules that {@link Faults#inject} has armed. */
public final class Fault implements AutoCloseable {
  private final Injection injection;
  private boolean lifted;

  Fault(Injection injection) {
    this.injection = injection;
  }

  /**
   * Lifts the rules. Calls that they hold go on, and a connection that they have ended stays so. A
   * second call does nothing.
   *
   * @throws AssertionError if one of the rules never fired
   */
  @Override
  public void close() {
    if (lift() && !injection.complaints().isEmpty()) {
      throw new AssertionError(String.join("; ", injection.complaints()));
    }
  }

  /** Returns false if it had been lifted before. */
  synchronized boolean lift() {
    if (lifted) {
      return false;
    }
    lifted = true;
    injection.lift();
    return true;
  }
}
