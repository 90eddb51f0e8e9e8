package sun.nio.ch;

import java.io.IOException;
import jdk.internal.vm.annotation.DontInline;

/**
 * The hooks' way into the layers. The JIT would compile the layers into a call that mostly skips
 * them, and only a class of the JDK can forbid that. Such a class cannot name the agent's types.
 */
public abstract class ShuntHooks extends ShuntJdk {
  protected ShuntHooks() {}

  @DontInline
  protected final long readApart(Object socket) throws IOException {
    return readThroughLayers(socket);
  }

  @DontInline
  protected final long writeApart(Object socket) throws IOException {
    return writeThroughLayers(socket);
  }

  @DontInline
  protected final void awaitApart(Object socket, int events, long nanos) throws IOException {
    awaitThroughLayers(socket, events, nanos);
  }

  @DontInline
  protected final void selectApart(Object selection, long timeoutMillis) throws IOException {
    selectThroughLayers(selection, timeoutMillis);
  }

  protected abstract long readThroughLayers(Object socket) throws IOException;

  protected abstract long writeThroughLayers(Object socket) throws IOException;

  protected abstract void awaitThroughLayers(Object socket, int events, long nanos)
      throws IOException;

  protected abstract void selectThroughLayers(Object selection, long timeoutMillis)
      throws IOException;
}
