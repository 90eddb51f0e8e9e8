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

  @SuppressWarnings("FieldCanBeLocal") // It must stay reachable.
  private @Nullable Checkpoints checkpoints;

  public Adapter() {
    super("adapter");
  }

  @Override
  protected boolean existsToTrace() {
    return false;
  }

  @Override
  protected SocketCalls transport(Host host) {
    SharedMemoryLayer made = new SharedMemoryLayer(host);
    layer = made;
    try {
      Class<?> resource =
          Class.forName("jdk.crac.Resource", false, ClassLoader.getPlatformClassLoader());
      checkpoints = new Checkpoints(made);
      checkpoints.register(resource, host.log());
    } catch (ClassNotFoundException withoutCrac) {
      // This JVM is never saved.
    }
    return made;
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
