package dev.shunt.it.applications;

import dev.shunt.it.harness.ConnectionReport;
import java.util.List;
import java.util.function.ToLongFunction;

/** Bytes on each path, summed over connections. */
record Traffic(long ring, long tcp) {
  static Traffic sent(List<ConnectionReport> connections) {
    return sum(connections, ConnectionReport::sentRing, ConnectionReport::sentTcp);
  }

  static Traffic received(List<ConnectionReport> connections) {
    return sum(connections, ConnectionReport::receivedRing, ConnectionReport::receivedTcp);
  }

  static Traffic bothWays(List<ConnectionReport> connections) {
    return sum(connections, ConnectionReport::ringBytes, c -> c.sentTcp() + c.receivedTcp());
  }

  private static Traffic sum(
      List<ConnectionReport> connections,
      ToLongFunction<ConnectionReport> ring,
      ToLongFunction<ConnectionReport> tcp) {
    return new Traffic(
        connections.stream().mapToLong(ring).sum(), connections.stream().mapToLong(tcp).sum());
  }

  long total() {
    return ring + tcp;
  }

  /** From 0 to 1. Fails if nothing was reported, so that no bound holds by accident. */
  double ringShare() {
    if (total() == 0) {
      throw new AssertionError("no connection reported any bytes");
    }
    return (double) ring / total();
  }
}
