package dev.shunt.agent.system;

import dev.shunt.core.support.Detour;
import java.io.IOException;
import sun.nio.ch.ShuntBarrier;

/** Lends the JDK's way of forbidding inlining to the layers. */
public final class InliningBarrier extends ShuntBarrier implements Detour.Barrier {
  @Override
  protected long arrive(Object detour, Object subject, long argument) throws IOException {
    return Detour.arrive(detour, subject, argument);
  }
}
