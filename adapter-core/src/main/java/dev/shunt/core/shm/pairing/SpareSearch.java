package dev.shunt.core.shm.pairing;

import dev.shunt.core.TcpSocket;

/**
 * How long a new connection looks for a spare, and waits for the answer to its proposal. Both are
 * counted in calls that moved something. Its reader and its writer may both ask.
 */
final class SpareSearch {
  private static final int CALLS_TO_PROPOSE = 32;
  private static final int CALLS_TO_ANSWER = 16;

  /** A server looks for longer than its client may take. */
  private static final int CALLS_TO_ACCEPT = 64;

  private final Spares spares;
  private final Spares.Shelf shelf;
  private final TcpSocket socket;
  private volatile boolean over;
  private long callsAtProposal;

  SpareSearch(Spares spares, Spares.Shelf shelf, TcpSocket socket) {
    this.spares = spares;
    this.shelf = shelf;
    this.socket = socket;
  }

  boolean goesOn() {
    return !over && socket.tcpCalls() < (socket.isAccepted() ? CALLS_TO_ACCEPT : CALLS_TO_PROPOSE);
  }

  boolean findsOne() {
    return goesOn() && spares.hasOneFor(shelf, socket);
  }

  /** Under the pairing's monitor. */
  Handshake.Result borrow(Handshake handshake) {
    Handshake.Result result = handshake.borrow(shelf);
    over = result != Handshake.Result.TRY_AGAIN;
    callsAtProposal = socket.tcpCalls();
    return result;
  }

  /** Under the pairing's monitor. */
  boolean isAnswerOverdue() {
    return socket.tcpCalls() - callsAtProposal >= CALLS_TO_ANSWER;
  }
}
