package dev.shunt.analysis.request;

import dev.shunt.analysis.model.TracedProcess;
import dev.shunt.analysis.model.TracedSocket;

/** One process's requests to one server, or from the clients of one of its own ports. */
public final class Peer {
  private final TracedSocket first;
  private final Durations firstBytes = new Durations();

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

  /** How long each of its answers took to begin. */
  public Durations firstBytes() {
    return firstBytes;
  }
}
