package dev.shunt.core.shm.memory;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The segments that have outlived their connections. A spare shows that connections to its server
 * get busy, and lets the next one between the same two processes pair at once, without a file.
 */
final class Spares {
  private static final long LIFE_NANOS = 2_000_000_000L;
  private static final int MAX_FRUITLESS_LEASES = 4;

  /** The segments of one server's connections, at one end. Under the monitor of the spares. */
  static final class Shelf {
    private final List<Segment> spare = new ArrayList<>();
    private int inUse;
  }

  private final Host host;
  private final Budget budget;
  private final Map<InetSocketAddress, Shelf> ofClients = new HashMap<>();
  private final Map<InetSocketAddress, Shelf> ofServers = new HashMap<>();
  private int count;
  private boolean closed;

  Spares(Host host, Budget budget) {
    this.host = host;
    this.budget = budget;
  }

  /** Null unless the socket's server has a spare, or may be about to have one. */
  synchronized @Nullable Shelf shelfFor(TcpSocket socket) {
    return shelvesOf(socket).get(serverOf(socket));
  }

  /**
   * The socket has paired on a new segment, which {@link #shelve} or {@link #forget} must follow.
   */
  synchronized Shelf noteUse(TcpSocket socket) {
    Shelf shelf = shelfFor(socket);
    if (shelf == null) {
      shelf = new Shelf();
      shelvesOf(socket).put(serverOf(socket), shelf);
    }
    shelf.inUse++;
    return shelf;
  }

  /** Whether {@link #take} is likely to succeed. */
  synchronized boolean hasOneFor(Shelf shelf, TcpSocket socket, int stamp) {
    for (int i = 0; i < shelf.spare.size(); i++) {
      Lease lease = shelf.spare.get(i).lease;
      if (socket.isAccepted() ? lease.isProposedTo(socket.peer(), stamp) : lease.isFree()) {
        return true;
      }
    }
    return false;
  }

  /**
   * A client proposes a spare, and a server accepts it. The newest goes first, so the rest expire.
   */
  synchronized @Nullable Segment take(Shelf shelf, TcpSocket socket, int stamp) {
    for (int i = shelf.spare.size() - 1; i >= 0; i--) {
      Segment segment = shelf.spare.get(i);
      if (socket.isAccepted()
          ? segment.lease.accept(socket.peer(), stamp)
          : segment.lease.propose(socket.local(), stamp)) {
        shelf.spare.remove(i);
        count--;
        shelf.inUse++;
        segment.takeRole(!socket.isAccepted());
        return segment;
      }
    }
    return null;
  }

  /**
   * Takes a segment that its connection has done with, or frees it. The peer may propose it the
   * moment it is left, so that happens under the monitor.
   *
   * @param used false for a proposal that has been withdrawn
   */
  synchronized void shelve(Shelf shelf, Segment segment, boolean used, boolean fruitful) {
    segment.fruitlessLeases = fruitful ? 0 : segment.fruitlessLeases + 1;
    if (closed || segment.fruitlessLeases >= MAX_FRUITLESS_LEASES || (used && !segment.leave())) {
      budget.free(segment);
    } else {
      segment.spareSince = host.nanoTime();
      shelf.spare.add(segment);
      count++;
    }
    forget(shelf);
  }

  /** A segment that was in use will not become a spare. */
  synchronized void forget(Shelf shelf) {
    shelf.inUse--;
    if (shelf.inUse == 0 && shelf.spare.isEmpty()) {
      ofClients.values().remove(shelf);
      ofServers.values().remove(shelf);
    }
  }

  synchronized boolean isEmpty() {
    return count == 0;
  }

  /** Frees those that have gone unused for long, or that the peer has dropped. */
  void expire() {
    freeOlderThan(LIFE_NANOS);
  }

  void freeAll() {
    freeOlderThan(0);
  }

  /** Keeps none from now on. */
  synchronized void close() {
    closed = true;
    freeAll();
  }

  private synchronized void freeOlderThan(long nanos) {
    long now = host.nanoTime();
    for (Map<InetSocketAddress, Shelf> shelves : List.of(ofClients, ofServers)) {
      for (Iterator<Shelf> each = shelves.values().iterator(); each.hasNext(); ) {
        Shelf shelf = each.next();
        for (int i = shelf.spare.size() - 1; i >= 0; i--) {
          Segment segment = shelf.spare.get(i);
          if (now - segment.spareSince >= nanos || segment.lease.isDropped()) {
            budget.free(shelf.spare.remove(i));
            count--;
          }
        }
        if (shelf.inUse == 0 && shelf.spare.isEmpty()) {
          each.remove();
        }
      }
    }
  }

  private Map<InetSocketAddress, Shelf> shelvesOf(TcpSocket socket) {
    return socket.isAccepted() ? ofServers : ofClients;
  }

  private static InetSocketAddress serverOf(TcpSocket socket) {
    return socket.isAccepted() ? socket.local() : socket.peer();
  }
}
