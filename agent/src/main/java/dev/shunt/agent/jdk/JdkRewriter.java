package dev.shunt.agent.jdk;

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
import org.jspecify.annotations.Nullable;

/**
 * Rewrites each socket class as it loads, so that a JVM pays only for those it uses. It stays
 * registered, since another agent's retransformation starts again from the original bytes.
 */
public final class JdkRewriter implements ClassFileTransformer {
  private static final String BRIDGE = "sun/nio/ch/ShuntBridge";

  private final Instrumentation instrumentation;
  private final Hooks hooks = new Hooks(Runtime.version().feature());

  /** The labels of the hooks that matched, for each class seen so far. */
  private final Map<String, List<String>> matched = new ConcurrentHashMap<>();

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

  /** Loads the classes that are still unseen, and names a required hook that did not match. */
  public @Nullable String findMissingHook() {
    for (Map.Entry<String, String> entry : hooks.required.entrySet()) {
      String className = entry.getKey();
      for (String label : entry.getValue().split(" ", -1)) {
        if (!label.isEmpty() && !matchedIn(className).contains(label)) {
          return className + "." + label;
        }
      }
    }
    return null;
  }

  private List<String> matchedIn(String className) {
    try {
      Class.forName(className.replace('/', '.'), false, null);
    } catch (ClassNotFoundException | LinkageError absent) {
      return List.of();
    }
    return matched.getOrDefault(className, List.of());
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
    List<String> found = new ArrayList<>();
    try {
      return ClassRewriter.rewrite(original, BRIDGE, wanted, found);
    } finally {
      // If that threw, the JVM keeps the original class, and nothing has matched.
      matched.put(className, found);
    }
  }
}
