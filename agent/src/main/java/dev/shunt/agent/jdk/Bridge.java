package dev.shunt.agent.jdk;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Defines the bridge inside {@code java.base}. Appending to the boot class path instead would print
 * a warning and end class-data sharing.
 */
public final class Bridge {
  private static final List<String> CLASSES = List.of("ShuntJdk", "ShuntHooks", "ShuntBridge");

  private Bridge() {}

  /** Returns false if another copy of the agent has done it. */
  public static boolean define(Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    // Only this class loader's module gains access, never the application's.
    Set<Module> agent = Set.of(Bridge.class.getModule());
    instrumentation.redefineModule(
        Object.class.getModule(),
        Set.of(),
        Map.of("jdk.internal.misc", agent, "jdk.internal.access", agent),
        Map.of("sun.nio.ch", agent),
        Set.of(),
        Map.of());
    Class<?> neighbour = Class.forName("sun.nio.ch.DirectBuffer", false, null);
    MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup());
    for (String name : CLASSES) {
      if (Class.forName(Object.class.getModule(), "sun.nio.ch." + name) != null) {
        return false;
      }
      try (InputStream in = Bridge.class.getResourceAsStream("/sun/nio/ch/" + name + ".class")) {
        lookup.defineClass(Objects.requireNonNull(in).readAllBytes());
      }
    }
    return true;
  }
}
