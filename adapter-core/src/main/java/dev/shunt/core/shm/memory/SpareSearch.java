package dev.shunt.core.shm.memory;

import dev.shunt.core.TcpSocket;
import org.jspecify.annotations.Nullable;

/**
 * How long a new connection looks for a spare, and waits for the answer to its proposal. Both are
 * counted in calls that moved something. Its reader and its writer may both ask.
 */
public final class SpareSearch {
  private static final int CALLS_TO_PROPOSE = 32;
  private static final int CALLS_TO_ANSWER = 16;

  /** A server looks for longer than its client may take. */
  private static final int CALLS_TO_ACCEPT = 64;

  final Spares.Shelf shelf;

  private final Spares spares;
  private final TcpSocket socket;
  private final int stamp;
  private volatile boolean over;
  private long callsAtProposal;

  SpareSearch(Spares spares, Spares.Shelf shelf, TcpSocket socket, int stamp) {
    this.spares = spares;
    this.shelf = shelf;
    this.socket = socket;
    this.stamp = stamp;
  }

  public boolean goesOn() {
    return !over && socket.tcpCalls() < (socket.isAccepted() ? CALLS_TO_ACCEPT : CALLS_TO_PROPOSE);
  }

  public boolean findsOne() {
    return goesOn() && spares.hasOneFor(shelf, socket, stamp);
  }

  /** A client proposes the spare, and a server accepts it. Under the pairing's monitor. */
  public @Nullable Segment take() {
    Segment spare = spares.take(shelf, socket, stamp);
    over = spare != null;
    callsAtProposal = socket.tcpCalls();
    return spare;
  }

  /** Under the pairing's monitor. */
  public boolean isAnswerOverdue() {
    return socket.tcpCalls() - callsAtProposal >= CALLS_TO_ANSWER;
  }
}
