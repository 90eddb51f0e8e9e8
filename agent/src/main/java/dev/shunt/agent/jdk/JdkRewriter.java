package dev.shunt.agent.jdk;

import static java.util.Objects.requireNonNull;

import dev.shunt.agent.rewrite.Bridge;
import dev.shunt.agent.rewrite.Hook;
import dev.shunt.agent.rewrite.Rewritten;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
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
  private final JdkHooks hooks;
  private final Rewritten rewritten = new Rewritten();
  private final Set<String> unreadable = ConcurrentHashMap.newKeySet();
  private boolean ranWithoutHooks;

  /** Only a JVM that may have rings needs to see who takes a descriptor. */
  public JdkRewriter(Instrumentation instrumentation, boolean mayPair) {
    this.hooks = new JdkHooks(Runtime.version().feature(), mayPair);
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
    for (JdkHooks.Requirement requirement : hooks.required) {
      boolean met = false;
      for (String name : requirement.classes) {
        Rewritten.Version version = load(name);
        met |= version != null && version.matched.contains(requirement.label);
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
  private Rewritten.@Nullable Version load(String name) {
    Class<?> type = Class.forName(Object.class.getModule(), name.replace('/', '.'));
    if (type != null && !rewritten.contains(name)) {
      // The JVM keeps the original if the heap is full as the class loads.
      try {
        instrumentation.retransformClasses(type);
      } catch (UnmodifiableClassException | LinkageError refused) {
        rewritten.forget(name);
        return null;
      }
      ranWithoutHooks |= !Unsafe.getUnsafe().shouldBeInitialized(type);
      if (!rewritten.contains(name) && !unreadable.contains(name)) {
        throw new OutOfMemoryError("no room to rewrite a class");
      }
    }
    return rewritten.versionOf(name);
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
    if (className == null || wanted == null) {
      return null;
    }
    try {
      if (module != Object.class.getModule()) {
        Bridge.admit(module, instrumentation);
      }
      return rewritten.apply(className, redefined != null, original, Bridge.ENTRY, wanted);
    } catch (RuntimeException newFormat) {
      unreadable.add(className);
      return null;
    }
  }
}
