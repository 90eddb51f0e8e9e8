package dev.shunt.core.shm.memory;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import org.jspecify.annotations.Nullable;

/** All of one process's segments. */
public final class Store {
  public final Budget budget;
  public final Keeper keeper;

  final Spares spares;

  private final int ringBytes;

  public Store(Host host) {
    this.budget = new Budget(host, "/proc");
    this.spares = new Spares(host, budget);
    this.keeper = new Keeper(host, budget, spares);
    this.ringBytes = host.options().ringBytes;
  }

  /** Whether the socket's server has a spare, or may be about to have one. */
  public boolean mayHaveSpareFor(TcpSocket socket) {
    return spares.shelfFor(socket) != null;
  }

  /** Null if it has none after all. */
  public @Nullable SpareSearch searchFor(TcpSocket socket, int stamp) {
    Spares.Shelf shelf = spares.shelfFor(socket);
    return shelf == null ? null : new SpareSearch(spares, shelf, socket, stamp);
  }

  /** A busy connection comes before a spare that another might use. */
  public void makeRoom() {
    if (!spares.isEmpty() && !budget.canSpare(Segment.size(ringBytes))) {
      spares.freeAll();
    }
  }

  /** Keeps no spare from now on. */
  public void close() {
    spares.close();
  }

  /** A bulk connection's rings are too large to keep for one that may not need them. */
  boolean isWorthKeeping(Segment segment) {
    return segment.ringBytes <= ringBytes;
  }
}
