package dev.shunt.it.program;

/** Talks, waits for a line, and talks on a second connection. Both stay open until another line. */
public final class Successive {
  /** Longer than the agent goes without checking its status file. */
  private static final long PAUSE_MILLIS = 1100;

  private Successive() {}

  public static void main(String[] args) throws Exception {
    Talk.bothEnds(Wire.WARM_UP_ROUNDS);
    System.out.println("first");
    Wire.awaitInputLine();
    Thread.sleep(PAUSE_MILLIS);
    Talk.bothEnds(Wire.WARM_UP_ROUNDS);
    System.out.println("second");
    Wire.awaitInputLine();
  }
}
