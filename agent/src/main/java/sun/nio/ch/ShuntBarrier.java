package sun.nio.ch;

import java.io.IOException;
import jdk.internal.vm.annotation.DontInline;

/** A call that the JIT never inlines. It obeys that annotation only in a class of the JDK. */
public abstract class ShuntBarrier {
  protected ShuntBarrier() {}

  @DontInline
  public final long cross(Object detour, Object subject, long argument) throws IOException {
    return arrive(detour, subject, argument);
  }

  protected abstract long arrive(Object detour, Object subject, long argument) throws IOException;
}
