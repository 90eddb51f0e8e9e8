package dev.shunt.agent.netty;

import dev.shunt.agent.rewrite.Bridge;
import dev.shunt.agent.rewrite.Hook;
import dev.shunt.agent.rewrite.Rewritten;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sun.nio.ch.ShuntNettyHooks;

/**
 * The Netty of one package in one class loader, which it does not keep alive. Its classes are
 * rewritten one by one as they load, and their calls are only forwarded unless all of them match.
 */
final class NettyCopy {
  private static final String TEMPLATE = "sun/nio/ch/ShuntNettyBridge";
  private static final AtomicInteger LAST_NUMBER = new AtomicInteger();

  /** A class of the copy holds its natives, so that they live exactly as long as it does. */
  private static final ClassValue<Set<Natives>> ANCHORS =
      new ClassValue<>() {
        @Override
        protected Set<Natives> computeValue(Class<?> type) {
          return ConcurrentHashMap.newKeySet();
        }
      };

  final NettyRewriter rewriter;
  final String root;
  private final WeakReference<ClassLoader> loader;
  private final NettyHooks hooks;
  private final Rewritten rewritten = new Rewritten();
  private @Nullable String bridge;
  private volatile WeakReference<Natives> natives = new WeakReference<>(null);
  private volatile boolean knownToMatch;
  private volatile @Nullable String mismatch;

  NettyCopy(NettyRewriter rewriter, ClassLoader loader, String root) {
    this.rewriter = rewriter;
    this.loader = new WeakReference<>(loader);
    this.root = root;
    this.hooks = new NettyHooks(root);
  }

  /** Null if the class stays as it is. */
  @SuppressWarnings("removal")
  byte @Nullable [] rewrite(String name, boolean inUse, byte[] original, boolean switchedToNio) {
    List<Hook> wanted = hooks.of(name, switchedToNio);
    // A security manager would keep the hooks from calling the originals.
    if (wanted.isEmpty() || System.getSecurityManager() != null) {
      return null;
    }
    try {
      return rewritten.apply(name, inUse, original, bridge(), wanted);
    } catch (IOException | ReflectiveOperationException | RuntimeException unusable) {
      return null;
    }
  }

  boolean isKnownToMatch() {
    return knownToMatch;
  }

  /** Whether its sockets are handled. The first call decides, for good. */
  boolean matches() {
    return knownToMatch || findMismatch() == null;
  }

  /** The end of a sentence about this copy, or null. It loads classes, so it holds no monitor. */
  @Nullable String findMismatch() {
    if (!knownToMatch && mismatch == null) {
      decide(examine());
    }
    return mismatch;
  }

  Natives natives() {
    Natives known = natives.get();
    return known != null ? known : bind();
  }

  private @Nullable String examine() {
    if (rewritten.isEmpty()) {
      return "could not be rewritten";
    }
    Natives found = natives();
    for (String name : NettyHooks.CLASSES) {
      String problem =
          rewritten.contains(name)
              ? hooks.findMismatch(name, found.declaredIn(name))
              : "has its " + name + " out of the agent's reach";
      if (problem != null) {
        return problem;
      }
    }
    return null;
  }

  private synchronized void decide(@Nullable String found) {
    if (!knownToMatch && mismatch == null) {
      mismatch = found;
      knownToMatch = found == null;
    }
  }

  /** Threads that race here bind twice, which does no harm. */
  private Natives bind() {
    Natives bound =
        new Natives(Objects.requireNonNull(loader.get()), root, rewriter.instrumentation);
    ANCHORS.get(bound.anchor).add(bound);
    natives = new WeakReference<>(bound);
    return bound;
  }

  private synchronized String bridge() throws IOException, ReflectiveOperationException {
    if (bridge == null) {
      Bridge.defineLate("sun/nio/ch/ShuntNettyHooks");
      String name =
          "java/nio/ShuntNetty" + HexFormat.of().toHexDigits(LAST_NUMBER.incrementAndGet());
      ShuntNettyHooks.promise(
          Bridge.defineCopy(TEMPLATE, name, rewriter.instrumentation), new FrontEndMaker(this));
      bridge = name;
    }
    return bridge;
  }

  /** A class of its own, as it cannot be linked before the hooks' superclass is defined. */
  private static final class FrontEndMaker implements Supplier<ShuntNettyHooks> {
    private final NettyCopy copy;

    FrontEndMaker(NettyCopy copy) {
      this.copy = copy;
    }

    @Override
    public ShuntNettyHooks get() {
      return new NettyFrontEnd(copy);
    }
  }
}
