package dev.shunt.core.perturb;

import dev.shunt.core.SocketCalls;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.request.Follower;
import dev.shunt.core.request.LiveRequest;
import dev.shunt.core.support.Attachment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One socket's own stack of layers: a {@link FaultyConnection} for each plan that applies to it. A
 * thread that arms or lifts a plan holds none of the JDK's locks, so this monitor keeps the socket
 * from being closed under it.
 */
final class Enrolment {
  private static final Attachment<Enrolment> OF_SOCKET = new Attachment<>();

  /** Null unless its requests are followed. */
  volatile @Nullable Follower follower;

  private final FaultLayer layer;
  private final TcpSocket socket;
  final boolean isBuildTools;

  private volatile @Nullable FaultyConnection top;

  /** The serial of the newest plan that has been looked at. */
  private volatile long seen;

  private volatile boolean closing;

  /** The names of the thread that dialled or listened, and of its groups. */
  private volatile List<String> makers = List.of();

  private volatile boolean bound;

  private Enrolment(FaultLayer layer, TcpSocket socket, boolean isBuildTools) {
    this.layer = layer;
    this.socket = socket;
    this.isBuildTools = isBuildTools;
  }

  static @Nullable Enrolment find(@Nullable TcpSocket socket) {
    return socket == null ? null : OF_SOCKET.find(socket);
  }

  static Enrolment of(FaultLayer layer, TcpSocket socket, boolean isBuildTools) {
    synchronized (socket) {
      Enrolment known = find(socket);
      if (known == null) {
        known = new Enrolment(layer, socket, isBuildTools);
        OF_SOCKET.attach(socket, known);
      }
      return known;
    }
  }

  static List<String> makersOf(@Nullable TcpSocket socket) {
    Enrolment known = find(socket);
    return known == null ? List.of() : known.makers;
  }

  /** Whether the application has chosen the address that it dials from. */
  static boolean isBound(@Nullable TcpSocket socket) {
    Enrolment known = find(socket);
    return known != null && known.bound;
  }

  /** The calling thread is about to dial or to listen. */
  void noteMaker() {
    List<String> names = new ArrayList<>(List.of(Thread.currentThread().getName()));
    // The JVM's own two groups hold nearly every thread.
    for (ThreadGroup group = Thread.currentThread().getThreadGroup();
        group != null && group.getParent() != null && group.getParent().getParent() != null;
        group = group.getParent()) {
      names.add(String.valueOf(group.getName()));
    }
    makers = names;
    bound = socket.local().getAddress() != null && !socket.local().getAddress().isAnyLocalAddress();
  }

  /** Shows each plan the requests that the next write belongs to. */
  void meet(List<LiveRequest> requests) {
    for (FaultyConnection faulty = top; faulty != null; faulty = faulty.beneath) {
      faulty.aims.meet(requests);
    }
  }

  @Nullable FaultyConnection top() {
    return top;
  }

  boolean hidesInput() {
    FaultyConnection faulty = top;
    while (faulty != null && !faulty.hidesInput()) {
      faulty = faulty.beneath;
    }
    return faulty != null;
  }

  boolean isClosing() {
    return closing;
  }

  /**
   * Takes in the plans that were armed since the last call, and drops those that are lifted.
   *
   * @param isNew whether the connection is only now being made
   */
  void catchUp(List<FaultPlan> plans, boolean isNew) {
    FaultyConnection last = top;
    if ((last != null && last.isSpent())
        || (!plans.isEmpty() && plans.get(plans.size() - 1).serial > seen)) {
      restack(plans, isNew);
    }
  }

  /** An idle connection makes no call at which it could meet its end. */
  synchronized void endIfDue(List<FaultPlan> plans) throws IOException {
    catchUp(plans, false);
    FaultyConnection newest = top;
    if (newest != null && !closing) {
      newest.endIfDue();
    }
  }

  synchronized void lift(FaultPlan plan) {
    for (FaultyConnection faulty = top; faulty != null && !closing; faulty = faulty.beneath) {
      if (faulty.plan == plan) {
        faulty.lift();
      }
    }
  }

  /** Resets the connection if it was made or used under the plan. */
  synchronized void abortIfUsedUnder(FaultPlan plan, SocketCalls calls) throws IOException {
    if (seen >= plan.serial && !isBuildTools && !closing && socket.isEstablished()) {
      calls.abort(socket);
    }
  }

  synchronized void closing() {
    closing = true;
    for (FaultyConnection faulty = top; faulty != null; faulty = faulty.beneath) {
      faulty.abandon();
    }
  }

  private synchronized void restack(List<FaultPlan> plans, boolean isNew) {
    FaultyConnection stack = top;
    for (; stack != null && stack.isSpent() && !closing; stack = stack.beneath) {
      stack.lift();
    }
    for (FaultPlan plan : plans) {
      if (plan.serial <= seen || plan.isLifted()) {
        continue;
      }
      if (!isBuildTools) {
        Dice dice = plan.diceFor(socket, new Parties(layer.directory, socket), isNew);
        stack = dice.isEmpty() ? stack : layer.connectionOn(stack, this, socket, dice);
      } else if (isNew) {
        // Users keep labels, and these have always counted every connection.
        plan.takeLabel(socket, true);
      }
    }
    // Whoever sees the serial sees the stack.
    top = stack;
    seen = plans.isEmpty() ? seen : Math.max(seen, plans.get(plans.size() - 1).serial);
  }
}
