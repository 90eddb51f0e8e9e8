package dev.shunt.core.text;

import java.util.ArrayList;
import java.util.List;

/** Stacks as text, innermost frame first, such as {@code a.Client.read(Client.java:20)}. */
public final class Frames {
  private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

  private Frames() {}

  public static List<String> current() {
    return of(List.of(new Throwable().getStackTrace()));
  }

  /**
   * Leaves out the agent's own frames, those that the JVM makes for lambdas, and the names of
   * modules.
   */
  public static List<String> of(List<StackTraceElement> stack) {
    List<String> frames = new ArrayList<>();
    for (StackTraceElement frame : stack) {
      String owner = frame.getClassName();
      if (!"shunt".equals(frame.getClassLoaderName())
          && !owner.startsWith("sun.nio.ch.Shunt")
          && !owner.startsWith("java.nio.Shunt")
          && !owner.contains("$$Lambda")) {
        frames.add(
            new StackTraceElement(
                    owner, frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
                .toString());
      }
    }
    return frames;
  }

  public static boolean isJdks(String frame) {
    return startsWithAny(frame, JDK);
  }

  /** The index of the innermost frame that is not the JDK's; 0 if all are. */
  public static int own(List<String> stack) {
    for (int i = 0; i < stack.size(); i++) {
      if (!isJdks(stack.get(i))) {
        return i;
      }
    }
    return 0;
  }

  static boolean startsWithAny(String text, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (text.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
