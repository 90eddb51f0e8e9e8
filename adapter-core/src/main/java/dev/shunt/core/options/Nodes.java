package dev.shunt.core.options;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Some parties to connections, typed as {@code db:5432|10.0.0.*|[::1]|worker-?}. */
public final class Nodes {
  private static final List<String> LOCALHOST = List.of("127.0.0.1", "0:0:0:0:0:0:0:1");

  private static final class Node {
    final String glob;
    final @Nullable PortSet ports;

    /** Found when first needed, as the JDK's networking must not start before the application's. */
    volatile @Nullable List<String> addresses;

    Node(String glob, @Nullable PortSet ports) {
      this.glob = glob;
      this.ports = ports;
    }
  }

  private final List<Node> nodes = new ArrayList<>();

  public Nodes(Setting setting) {
    if (setting.text().contains("://")) {
      throw setting.invalid("expected an address or a name, such as db or db:5432, and not a URL");
    }
    for (String typed : setting.text().toLowerCase(Locale.ROOT).split("[|,]|\\+(?=\\d+\\.)", -1)) {
      String node = setting.part(typed).text();
      int colon = node.lastIndexOf(':');
      boolean hasPort = colon > 0 && (node.charAt(colon - 1) == ']' || node.indexOf(':') == colon);
      String name = hasPort ? node.substring(0, colon) : node;
      if (name.matches(":?\\d+")) {
        throw setting.invalid(
            "a port alone names no host: write such as localhost:" + name.replace(":", ""));
      }
      nodes.add(
          new Node(
              name.matches("\\[.*:.*]") ? name.substring(1, name.length() - 1) : name,
              hasPort ? new PortSet(setting.part(node.substring(colon + 1))) : null));
    }
  }

  /**
   * Whether one end of a connection is among them.
   *
   * @param names its address as text, the name that was dialled, and those of its thread and groups
   * @param looksUp whether nobody has seen which name was dialled, so that the resolver must tell
   */
  public boolean include(List<String> names, int port, boolean looksUp) {
    for (Node node : nodes) {
      if (node.ports != null && !node.ports.contains(port)) {
        continue;
      }
      for (String name : names) {
        if (ProcessName.matches(node.glob, name.toLowerCase(Locale.ROOT))
            || (node.glob.equals("localhost") && LOCALHOST.contains(name))
            || ((looksUp || node.glob.contains(":")) && addressesOf(node).contains(name))) {
          return true;
        }
      }
    }
    return false;
  }

  /** The address and, if it was dialled by one, the name. It asks no resolver. */
  public static List<String> namesOf(InetSocketAddress endpoint) {
    return endpoint.getAddress() == null
        ? List.of()
        : List.of(textOf(endpoint.getAddress()), endpoint.getHostString());
  }

  public static String textOf(InetAddress address) {
    return address.getHostAddress().split("%", -1)[0];
  }

  private static List<String> addressesOf(Node node) {
    List<String> found = node.addresses;
    if (found == null) {
      found = new ArrayList<>();
      try {
        if (node.glob.matches("[\\w.:-]+")) {
          for (InetAddress address : InetAddress.getAllByName(node.glob)) {
            found.add(textOf(address));
          }
        }
      } catch (UnknownHostException noHost) {
        // It may be a thread's name.
      }
      node.addresses = found;
    }
    return found;
  }
}
