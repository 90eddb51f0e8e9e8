package dev.shunt.core;

import java.io.IOException;

/** Where a lower layer adds what it did to the record of the call in progress. */
public interface Journal {
  /** One step of pairing, or the reason for staying on TCP. */
  void pairing(TcpSocket socket, String step);

  /** The gate, as a waiter for this socket's input is about to sleep. */
  void sleeping(TcpSocket socket, int state, long tail, long head, long tcpBytesDue);

  /**
   * After a late answer: a read has returned bytes that were there before the latest request was
   * sent, or with false, the program has caught up.
   */
  void lagging(TcpSocket socket, boolean behind);

  /** One of the single calls into which a gather or scatter was split. */
  void piece(TcpSocket socket, long length, long result, long ringBytes);

  /** A connect has failed and is about to be repeated. */
  void failedAttempt(TcpSocket socket, IOException failure);

  /**
   * An injected fault, as a rule that would cause just it again.
   *
   * @param added whether another than the one who records has asked for it
   */
  void fault(TcpSocket socket, String pinnedRule, boolean added);
}
