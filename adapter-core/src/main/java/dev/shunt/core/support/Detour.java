package dev.shunt.core.support;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A step that frequent code takes only now and then, behind a call that the JIT never inlines. It
 * would otherwise be compiled into each caller, and all of them again whenever one of its branches
 * is first taken. On few cores, the application's own code waits meanwhile.
 *
 * @param <T> what the step works on
 */
public abstract class Detour<T> {
  /**
   * Only a class of the JDK can forbid inlining, and such a class cannot name the agent's types.
   */
  public interface Barrier {
    /** Passes its arguments on to {@link Detour#arrive}. */
    long cross(Object detour, Object subject, long argument) throws IOException;
  }

  private static @Nullable Barrier barrier;

  /** Comes before any other thread can take a detour. */
  public static void install(Barrier jdks) {
    barrier = jdks;
  }

  @SuppressWarnings("unchecked") // The two have come from take().
  public static long arrive(Object detour, Object subject, long argument) throws IOException {
    return ((Detour<Object>) detour).run(subject, argument);
  }

  public final long take(T subject, long argument) throws IOException {
    Barrier known = barrier;
    return known != null ? known.cross(this, subject, argument) : run(subject, argument);
  }

  protected abstract long run(T subject, long argument) throws IOException;
}
