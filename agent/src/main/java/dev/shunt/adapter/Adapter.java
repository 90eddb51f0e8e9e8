package dev.shunt.adapter;

import dev.shunt.agent.Agent;
import dev.shunt.core.Host;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.shm.SharedMemoryLayer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The agent whose bytes may cross shared memory. */
public final class Adapter extends Agent {
  private @Nullable SharedMemoryLayer layer;

  public Adapter() {
    super("adapter");
  }

  @Override
  protected boolean existsToTrace() {
    return false;
  }

  @Override
  protected SocketCalls transport(Host host) {
    layer = new SharedMemoryLayer(host);
    return layer;
  }

  @Override
  protected void nativeTransportUsed() {
    Objects.requireNonNull(layer).showNativeTransport();
  }

  @Override
  protected void jmxStarted(Host host) {
    TotalsBean.register(Objects.requireNonNull(layer), host.log());
  }
}
