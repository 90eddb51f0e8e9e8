package dev.shunt.analysis.protocol;

import java.nio.ByteBuffer;

/** Follows both directions of one connection. */
public interface Decoder {
  /** Where a decoder puts what it finds. */
  interface Transcript {
    /** A request begins at this offset of the client's bytes. */
    Exchange ask(long offset);

    /** The server says something that answers nothing. */
    Exchange announce(String name);

    /** Whether exchanges are to be told their content. */
    boolean wantsContent();
  }

  /**
   * Takes the next bytes, which lie at that offset of their direction. They are valid only during
   * the call.
   *
   * @throws RuntimeException for bytes that it cannot follow, after which it is of no more use
   */
  void next(Direction direction, ByteBuffer bytes, long offset);

  /** The server has ended its stream. */
  default void answersEnded() {}
}
