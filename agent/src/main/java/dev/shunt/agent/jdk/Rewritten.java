package dev.shunt.agent.jdk;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The classes that have their hooks. A retransformation starts again from the original bytes, or
 * from another agent's, and a class that lost a hook then would miss the bytes in live rings.
 */
public final class Rewritten {
  private static final class Version {
    final ClassRewriter rewriter;
    final byte[] bytes;

    Version(ClassRewriter rewriter) {
      this.rewriter = rewriter;
      this.bytes = rewriter.rewrite();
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
      Version made = new Version(new ClassRewriter(original, bridge, hooks));
      if (present != null && !made.rewriter.matched.containsAll(present.rewriter.matched)) {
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

  @Nullable ClassRewriter rewriterOf(String name) {
    Version version = latest.get(name);
    return version == null ? null : version.rewriter;
  }

  void forget(String name) {
    latest.remove(name);
  }
}
