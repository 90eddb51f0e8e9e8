package dev.shunt.core.request;

import dev.shunt.core.options.Nodes;
import dev.shunt.core.options.RequestPattern;
import dev.shunt.core.text.Text;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/** The requests that this JVM has sent since a test began. Any thread may call. */
public final class SentRequests {
  private static final int MAX_KEPT = 100_000;

  private record Sent(InetSocketAddress server, LiveRequest request) {}

  private final List<Sent> sent = new ArrayList<>();
  private boolean keeping;

  /** Forgets all, and keeps those that follow if that is wanted. */
  public synchronized void restart(boolean keep) {
    sent.clear();
    keeping = keep;
  }

  /**
   * The names of those that match, the oldest first.
   *
   * @throws IllegalStateException where the list might lack some
   */
  public synchronized List<String> named(Nodes servers, RequestPattern pattern) {
    if (sent.size() > MAX_KEPT) {
      throw new IllegalStateException(
          "the test has sent more than " + MAX_KEPT + " requests, which is all that Shunt keeps");
    }
    List<String> names = new ArrayList<>();
    for (Sent each : sent) {
      LiveRequest request = each.request;
      if (!servers.include(Nodes.namesOf(each.server), each.server.getPort(), false)) {
        continue;
      }
      if (!request.isNamed && pattern.needsNames()) {
        throw new IllegalStateException(
            "a request to "
                + Text.endpoint(each.server)
                + " cannot be named, as its connection is older than the agent:"
                + " start the JVM with -javaagent:dummy.jar=print=false,requests=true");
      }
      if (pattern.matches(request.name, request.isWork)) {
        names.add(request.name);
      }
    }
    return names;
  }

  synchronized void add(InetSocketAddress server, LiveRequest request) {
    if (keeping && sent.size() <= MAX_KEPT) {
      sent.add(new Sent(server, request));
    }
  }
}
