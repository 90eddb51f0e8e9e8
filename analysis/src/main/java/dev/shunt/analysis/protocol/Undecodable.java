package dev.shunt.analysis.protocol;

/** The bytes are damaged, go beyond a limit, or have turned to another protocol. */
final class Undecodable extends RuntimeException {
  private Undecodable() {
    super(null, null, false, false);
  }

  static void unless(boolean sound) {
    if (!sound) {
      throw new Undecodable();
    }
  }
}
