package dev.shunt.cli.diff;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tells apart the servers that are not traced. One is known by its endpoint if both runs have that,
 * and otherwise, as with a port that is picked at random, by how its clients begin.
 */
final class Servers {
  private static final int OPENING_BYTES = 2;

  private final Map<String, String> openings = new HashMap<>();
  private final Set<String> inBothRuns = new HashSet<>();
  private final boolean sameOpenings;

  Servers(List<Link> first, List<Link> second) {
    Set<String> ofFirst = endpoints(first);
    Set<String> ofSecond = endpoints(second);
    ofFirst.stream().filter(ofSecond::contains).forEach(inBothRuns::add);
    // Otherwise the runs may part in those very bytes.
    sameOpenings = openingsOf(ofFirst).equals(openingsOf(ofSecond));
  }

  /** Empty for a server that is traced, or cannot be told from others. */
  String nameOf(Link link) {
    String endpoint = link.connection.serverEndpoint();
    if (link.connection.server() != null) {
      return "";
    }
    return inBothRuns.contains(endpoint)
        ? endpoint
        : sameOpenings ? openings.getOrDefault(endpoint, "") : "";
  }

  private Set<String> endpoints(List<Link> links) {
    Set<String> endpoints = new HashSet<>();
    for (Link link : links) {
      if (link.connection.server() == null && link.client != null) {
        endpoints.add(link.connection.serverEndpoint());
        openings.putIfAbsent(link.connection.serverEndpoint(), opening(link.client.sent));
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

  private static String opening(Flow sent) {
    return IntStream.range(0, (int) Math.min(OPENING_BYTES, sent.kept()))
        .mapToObj(i -> sent.payload.get(i) + " ")
        .collect(Collectors.joining());
  }
}
