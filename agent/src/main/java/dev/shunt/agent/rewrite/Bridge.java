package dev.shunt.agent.rewrite;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.nio.Buffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Defines the bridge inside {@code java.base}. Appending to the boot class path instead would print
 * a warning and end class-data sharing.
 */
public final class Bridge {
  /** The class that rewritten code calls. */
  public static final String ENTRY = "sun/nio/ch/ShuntBridge";

  public static final List<String> CLASSES =
      List.of(
          "sun/nio/ch/ShuntJdk",
          "sun/nio/ch/ShuntBarrier",
          "sun/nio/ch/ShuntChannels",
          "sun/nio/ch/ShuntCallers",
          "sun/nio/ch/ShuntDescriptors",
          "sun/nio/ch/ShuntDescriptors$OfChannel",
          "sun/nio/ch/ShuntDescriptors$OfSocket",
          ENTRY);

  private Bridge() {}

  /** Returns false if another copy of the agent has done it. */
  public static boolean define(Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    // Only this class loader's module gains access, never the application's.
    Set<Module> agent = Set.of(Bridge.class.getModule());
    instrumentation.redefineModule(
        Object.class.getModule(),
        Set.of(),
        Map.of("jdk.internal.misc", agent, "jdk.internal.access", agent, "jdk.internal.vm", agent),
        Map.of("sun.nio.ch", agent),
        Set.of(),
        Map.of());
    MethodHandles.Lookup lookup = lookupInChannels();
    for (String name : CLASSES) {
      if (Class.forName(Object.class.getModule(), name.replace('/', '.')) != null) {
        return false;
      }
      lookup.defineClass(read(name));
    }
    return true;
  }

  /** Adds a class of the agent's to the bridge's package, unless it is there. */
  public static synchronized void defineLate(String name) throws IOException {
    try {
      if (Class.forName(Object.class.getModule(), name.replace('/', '.')) == null) {
        lookupInChannels().defineClass(read(name));
      }
    } catch (ReflectiveOperationException refused) {
      throw new IOException("cannot define " + name, refused);
    }
  }

  /**
   * Defines a class of the agent's in {@code java.nio}, which every class loader and module sees.
   *
   * @param publicName as long as the template's name, so that nothing in the file moves
   */
  public static Class<?> defineCopy(
      String template, String publicName, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    Map<String, Set<Module>> opens = Map.of("java.nio", Set.of(Bridge.class.getModule()));
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    String file = new String(read(template), StandardCharsets.ISO_8859_1);
    return MethodHandles.privateLookupIn(Buffer.class, MethodHandles.lookup())
        .defineClass(file.replace(template, publicName).getBytes(StandardCharsets.ISO_8859_1));
  }

  private static MethodHandles.Lookup lookupInChannels() throws ReflectiveOperationException {
    Class<?> neighbour = Class.forName("sun.nio.ch.DirectBuffer", false, null);
    return MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup());
  }

  /** Lets a rewritten class outside {@code java.base} call the bridge. */
  public static void admit(Module caller, Instrumentation instrumentation) {
    Map<String, Set<Module>> exports = Map.of("sun.nio.ch", Set.of(caller));
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), exports, Map.of(), Set.of(), Map.of());
  }

  /** The file of one of the agent's classes. */
  public static byte[] read(String name) throws IOException {
    try (InputStream in = Bridge.class.getResourceAsStream("/" + name + ".class")) {
      return Objects.requireNonNull(in).readAllBytes();
    }
  }
}
