package sun.nio.ch;

import org.jspecify.annotations.Nullable;

/** Tells on whose behalf the JDK is working. */
final class ShuntCallers {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private ShuntCallers() {}

  /**
   * Whether the nearest caller beyond the boot class path is the agent. A selector's action runs
   * above the agent's frames, and so stays the application's.
   */
  static boolean isAgent(@Nullable ClassLoader agent) {
    return STACK.walk(
        frames ->
            frames
                .map(StackWalker.StackFrame::getDeclaringClass)
                .filter(type -> type.getClassLoader() != null || type == ShuntChannels.class)
                .findFirst()
                .map(type -> type.getClassLoader() == agent || type == ShuntChannels.class)
                .orElse(false));
  }
}
