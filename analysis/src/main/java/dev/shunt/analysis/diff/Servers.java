package dev.shunt.analysis.diff;

import dev.shunt.analysis.model.TracedConnection;
import dev.shunt.analysis.model.TracedSocket;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tells apart the servers that are not traced. One is known by its endpoint if both runs have that,
 * and otherwise, as with a port that is picked at random, by how its clients begin.
 */
final class Servers {

  private final Map<String, String> openings = new HashMap<>();
  private final Set<String> inBothRuns = new HashSet<>();
  private final boolean sameOpenings;

  Servers(List<Print> first, List<Print> second) {
    Set<String> ofFirst = endpoints(first);
    Set<String> ofSecond = endpoints(second);
    ofFirst.stream().filter(ofSecond::contains).forEach(inBothRuns::add);
    // Otherwise the runs may part in those very bytes.
    sameOpenings = openingsOf(ofFirst).equals(openingsOf(ofSecond));
  }

  /** Empty for a server that is traced, or cannot be told from others. */
  String nameOf(TracedConnection connection) {
    String endpoint = connection.serverEndpoint();
    if (connection.server() != null) {
      return "";
    }
    return inBothRuns.contains(endpoint)
        ? endpoint
        : sameOpenings ? openings.getOrDefault(endpoint, "") : "";
  }

  private Set<String> endpoints(List<Print> prints) {
    Set<String> endpoints = new HashSet<>();
    for (Print print : prints) {
      TracedSocket client = print.connection().client();
      if (print.connection().server() == null && client != null) {
        endpoints.add(client.peer());
        openings.putIfAbsent(client.peer(), Integer.toString(client.opening()));
      }
    }
    return endpoints;
  }

  private Set<String> openingsOf(Set<String> endpoints) {
    return endpoints.stream()
        .filter(endpoint -> !inBothRuns.contains(endpoint))
        .map(openings::get)
        .collect(Collectors.toSet());
  }
}
