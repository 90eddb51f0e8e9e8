package dev.shunt.it.program;

import java.io.IOException;

/** Opens no socket. With an argument, it says {@code started} and waits for a line. */
public final class Nothing {
  private Nothing() {}

  public static void main(String[] args) throws IOException {
    if (args.length > 0) {
      System.out.println("started");
      Wire.awaitInputLine();
    }
  }
}
