package dev.shunt.analysis.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the two ends of each connection. Ports are reused, so equal endpoints join in time order.
 */
final class Joiner {
  private record Endpoints(String scope, String local, String peer) {}

  private static final class Ends {
    final TracedSocket first;
    @Nullable TracedSocket second;

    Ends(TracedSocket first) {
      this.first = first;
    }
  }

  private Joiner() {}

  static List<TracedConnection> join(List<TracedProcess> processes) {
    List<TracedSocket> sockets =
        processes.stream()
            .flatMap(process -> process.sockets().stream())
            .filter(TracedSocket::isConnected)
            .sorted(Comparator.comparingLong(TracedSocket::connectedTime))
            .toList();
    List<Ends> all = new ArrayList<>();
    Map<Endpoints, Ends> awaitingPeer = new HashMap<>();
    for (TracedSocket socket : sockets) {
      Ends begun = awaitingPeer.remove(new Endpoints(scope(socket), socket.peer(), socket.local()));
      if (begun != null) {
        begun.second = socket;
      } else {
        Ends ends = new Ends(socket);
        all.add(ends);
        // This displaces an earlier one with these endpoints, whose peer was not traced.
        awaitingPeer.put(new Endpoints(scope(socket), socket.local(), socket.peer()), ends);
      }
    }
    List<TracedConnection> connections = new ArrayList<>();
    for (Ends ends : all) {
      connections.add(connect(connections.size() + 1, ends.first, ends.second));
    }
    return connections;
  }

  private static TracedConnection connect(
      int number, TracedSocket first, @Nullable TracedSocket second) {
    boolean firstServes =
        serves(first) || (second != null && second.role() == TracedSocket.Role.DIALLED);
    TracedConnection connection =
        firstServes || (second != null && isServerOfFound(first, second))
            ? new TracedConnection(number, second, first)
            : new TracedConnection(number, first, second);
    first.connection = connection;
    if (second != null) {
      second.connection = connection;
    }
    return connection;
  }

  private static boolean isServerOfFound(TracedSocket first, TracedSocket second) {
    return first.role() == TracedSocket.Role.FOUND
        && !serves(second)
        && port(first.local()) < port(second.local());
  }

  private static boolean serves(TracedSocket socket) {
    return socket.serves;
  }

  private static long port(String endpoint) {
    String digits = endpoint.substring(endpoint.lastIndexOf(':') + 1);
    return digits.matches("\\d{1,5}") ? Long.parseLong(digits) : 0;
  }

  /** Loopback endpoints mean something only within one network namespace of one host. */
  private static String scope(TracedSocket socket) {
    boolean loopback =
        socket.peer().startsWith("127.") || socket.peer().startsWith("[0:0:0:0:0:0:0:1]");
    return loopback ? socket.process().property("boot") + socket.process().property("network") : "";
  }
}
