package dev.shunt.dummy;

import dev.shunt.agent.Agent;
import dev.shunt.core.Host;
import dev.shunt.core.SocketCalls;

/** The agent that only forwards and traces. */
public final class Dummy extends Agent {
  public Dummy() {
    super("dummy");
  }

  @Override
  protected boolean existsToTrace() {
    return true;
  }

  @Override
  protected SocketCalls transport(Host host) {
    return host.kernel();
  }
}
