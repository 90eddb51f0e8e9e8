package dev.shunt.agent.netty;

import java.io.IOException;
import java.net.SocketException;

/**
 * Carries a native call's failure up through the layers, after which Netty gets its number back.
 */
final class Errno extends SocketException {
  // The same on every processor that Netty's transport is built for.
  static final int BAD_DESCRIPTOR = 9;
  static final int AGAIN = 11;
  static final int ALREADY = 114;
  static final int IN_PROGRESS = 115;

  /** Negative, as Netty has it. */
  final int result;

  Errno(Natives natives, int result) throws IOException {
    super((String) natives.call("strError", -result));
    this.result = result;
  }

  /** Nobody sees its stack. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }

  /** What a trace says of it. */
  @Override
  @SuppressWarnings("OverrideThrowableToString") // Its class would mean nothing to a user.
  public String toString() {
    return "errno " + -result + ": " + getMessage();
  }
}
