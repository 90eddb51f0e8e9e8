package dev.shunt.analysis;

/**
 * Says why a command or a search cannot go on. The message is one line, escaped when it is shown.
 */
public final class Trouble extends RuntimeException {
  public Trouble(String message) {
    super(message);
  }
}
