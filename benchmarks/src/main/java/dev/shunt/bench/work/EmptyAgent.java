package dev.shunt.bench.work;

/** Does nothing, and so shows what the JVM charges for loading any agent at all. */
public final class EmptyAgent {
  private EmptyAgent() {}

  public static void premain(String options) {}
}
