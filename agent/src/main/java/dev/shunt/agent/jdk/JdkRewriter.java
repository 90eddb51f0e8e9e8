package dev.shunt.agent.jdk;

import static java.util.Objects.requireNonNull;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites each socket class as it loads, so that a JVM pays only for those it uses. It stays
 * registered, since another agent's retransformation starts again from the original bytes.
 */
public final class JdkRewriter implements ClassFileTransformer {
  private final Instrumentation instrumentation;
  private final Hooks hooks = new Hooks(Runtime.version().feature());

  /** Of each class that has been rewritten. */
  private final Map<String, ClassRewriter> rewritten = new ConcurrentHashMap<>();

  private final Set<String> unreadable = ConcurrentHashMap.newKeySet();
  private boolean ranWithoutHooks;

  public JdkRewriter(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** The bridge must be defined first. */
  public void install() throws UnmodifiableClassException {
    instrumentation.addTransformer(this, true);
    Set<String> binaryNames = new HashSet<>();
    for (String name : hooks.byClass.keySet()) {
      binaryNames.add(name.replace('/', '.'));
    }
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getInitiatedClasses(null)) {
      if (binaryNames.contains(type.getName())) {
        loaded.add(type);
      }
    }
    if (!loaded.isEmpty()) {
      instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
    }
  }

  /**
   * Loads the classes that are still unseen, and says how this JDK differs from what the hooks
   * expect. Null if it does not. One thread at a time may call.
   *
   * @throws OutOfMemoryError if that cannot be told yet
   */
  public @Nullable String findMismatch() {
    for (Hooks.Requirement requirement : hooks.required) {
      boolean met = false;
      for (String name : requirement.classes) {
        ClassRewriter rewriter = load(name);
        met |= rewriter != null && rewriter.matched.contains(requirement.label);
      }
      if (!met) {
        return "this JDK does not match the hook "
            + (requirement.classes.get(0) + "." + requirement.label);
      }
    }
    for (String name : DescriptorAudit.CLASSES) {
      String call =
          DescriptorAudit.findUnknownCall(
              name, requireNonNull(load(name)), requireNonNull(hooks.byClass.get(name)));
      if (call != null) {
        return "this JDK passes sockets from " + name + " to " + call + ", which has no hook";
      }
    }
    return null;
  }

  /** Whether {@link #findMismatch} had to rewrite a class that was already in use. */
  public boolean ranWithoutHooks() {
    return ranWithoutHooks;
  }

  /** Null if this JDK has no such class, or one that cannot be rewritten. */
  private @Nullable ClassRewriter load(String name) {
    Class<?> type = Class.forName(Object.class.getModule(), name.replace('/', '.'));
    if (type != null && !rewritten.containsKey(name)) {
      // The JVM keeps the original if the heap is full as the class loads.
      try {
        instrumentation.retransformClasses(type);
      } catch (UnmodifiableClassException | LinkageError refused) {
        rewritten.remove(name);
        return null;
      }
      ranWithoutHooks |= !Unsafe.getUnsafe().shouldBeInitialized(type);
      if (!rewritten.containsKey(name) && !unreadable.contains(name)) {
        throw new OutOfMemoryError("no room to rewrite a class");
      }
    }
    return rewritten.get(name);
  }

  @Override
  public byte @Nullable [] transform(
      Module module,
      @Nullable ClassLoader loader,
      @Nullable String className,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    List<Hook> wanted = loader == null && className != null ? hooks.byClass.get(className) : null;
    if (wanted == null) {
      return null;
    }
    try {
      if (module != Object.class.getModule()) {
        Bridge.admit(module, instrumentation);
      }
      ClassRewriter rewriter = new ClassRewriter(original, Bridge.ENTRY, wanted);
      byte[] bytes = rewriter.rewrite();
      rewritten.put(className, rewriter);
      return bytes;
    } catch (RuntimeException newFormat) {
      unreadable.add(className);
      return null;
    }
  }
}
