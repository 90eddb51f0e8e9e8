package dev.shunt.analysis.exchange;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/** One process's exchanges with one server, or with the clients of one of its own ports. */
public final class Peer {
  private static final int SLOWEST_KEPT = 5;

  private final TracedSocket first;
  private final Histogram micros = new Histogram(2);
  private final List<Exchange> slowest = new ArrayList<>();
  private long totalNanos;

  Peer(TracedSocket first) {
    this.first = first;
  }

  public TracedProcess process() {
    return first.process();
  }

  /** Whether the process is the one that answers. */
  public boolean isServed() {
    return !first.isClient();
  }

  /** The server's. */
  public String endpoint() {
    return isServed() ? first.local() : first.peer();
  }

  /** Such as {@code app to 127.0.0.1:5432}. */
  public String label() {
    TracedSocket server = first.otherEnd();
    return isServed()
        ? process().label() + " serving " + endpoint()
        : process().label()
            + " to "
            + (server == null ? "" : server.process().label() + " at ")
            + endpoint();
  }

  /** Of the answered ones, as are all figures here. */
  public long count() {
    return micros.getTotalCount();
  }

  public long totalNanos() {
    return totalNanos;
  }

  /** Within 1%, and rounded up to a microsecond. */
  public long nanosAt(double percentile) {
    return 1000 * micros.getValueAtPercentile(percentile);
  }

  /** The slowest first. */
  public List<Exchange> slowest() {
    return List.copyOf(slowest);
  }

  void add(Exchange exchange) {
    micros.recordValue(exchange.nanos() / 1000 + 1);
    totalNanos += exchange.nanos();
    int place = slowest.size();
    while (place > 0 && slowest.get(place - 1).nanos() < exchange.nanos()) {
      place--;
    }
    if (place < SLOWEST_KEPT) {
      slowest.add(place, exchange);
      slowest.subList(Math.min(SLOWEST_KEPT, slowest.size()), slowest.size()).clear();
    }
  }
}
