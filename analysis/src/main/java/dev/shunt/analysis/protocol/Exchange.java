package dev.shunt.analysis.protocol;

import java.nio.ByteBuffer;

/**
 * What a decoder can say of one request and its answer. Their <i>content</i> is what they mean,
 * without the framing and the numbers that depend on which connection has carried them.
 */
public interface Exchange {
  /** What a request is for. */
  enum Role {
    WORK,
    /** It prepares a connection or a transaction, so a pool decides how often it occurs. */
    SETUP,
    /** It checks a connection or asks for a description, as timing decides. */
    PROBE,
    /** Nobody has asked for it. */
    NOTICE
  }

  /** Whether its answer may take its time. */
  enum Pace {
    PROMPT,
    /** The protocol does not tell whether it is a stream. */
    MAY_STREAM,
    MAY_WAIT
  }

  /** The name is raw, and may hold a credential. */
  void name(Protocol protocol, String name);

  void role(Role role);

  void pace(Pace pace);

  /** So many of the connection's bytes are its own. */
  void took(Direction direction, long count);

  /** Content that stands at this offset as it is. */
  void said(Direction direction, ByteBuffer bytes, long offset);

  /** Content that is decoded from the bytes at this offset. */
  void meant(Direction direction, String text, long offset);

  /** The request is whole. */
  void asked();

  /** The answer is whole. */
  void answered(String status, boolean failed);

  /** No answer will come: the client has cancelled it, or the server is leaving. */
  void abandoned(String status, boolean byServer);
}
