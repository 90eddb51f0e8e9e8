package dev.shunt.agent.rewrite;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The classes that have their hooks. A retransformation starts again from the original bytes, or
 * from another agent's, and a class that lost a hook then would miss the bytes in live rings.
 */
public final class Rewritten {
  /** One class, as it was last rewritten. */
  public static final class Version {
    public final ClassFile original;

    /** The labels of the hooks that matched. */
    public final List<String> matched;

    public final List<String> nativeMethods;

    private final byte[] bytes;

    private Version(byte[] file, String bridge, List<Hook> hooks) {
      this.original = new ClassFile(file);
      ClassRewriter rewriter = new ClassRewriter(original, bridge, hooks);
      this.bytes = rewriter.rewrite();
      this.matched = rewriter.matched;
      this.nativeMethods = rewriter.nativeMethods;
    }
  }

  private final Map<String, Version> latest = new ConcurrentHashMap<>();

  /**
   * Returns the class with its hooks. One that is in use keeps its present code if the new bytes
   * cannot be rewritten, or no longer match every hook that it has.
   */
  public byte[] apply(
      String name, boolean inUse, byte[] original, String bridge, List<Hook> hooks) {
    Version present = inUse ? latest.get(name) : null;
    try {
      Version made = new Version(original, bridge, hooks);
      if (present != null && !made.matched.containsAll(present.matched)) {
        return present.bytes;
      }
      latest.put(name, made);
      return made.bytes;
    } catch (RuntimeException | VirtualMachineError failure) {
      if (present == null) {
        throw failure;
      }
      return present.bytes;
    }
  }

  public boolean contains(String name) {
    return latest.containsKey(name);
  }

  public boolean isEmpty() {
    return latest.isEmpty();
  }

  public @Nullable Version versionOf(String name) {
    return latest.get(name);
  }

  public void forget(String name) {
    latest.remove(name);
  }
}
