package dev.shunt.agent.netty;

import dev.shunt.core.Host;
import dev.shunt.core.Layers;
import dev.shunt.core.Router;
import dev.shunt.core.support.Log;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Finds each copy of Netty by the ends of its class names, so shaded ones too, and has it
 * rewritten. It also says when sockets stay out of sight, and carries out {@code nio=true}.
 */
public final class NettyRewriter implements ClassFileTransformer {
  private static final String CHANNEL_PACKAGE = "netty/channel/";
  private static final String PLAIN_NETTY = "io.netty";
  private static final String NO_NATIVE = ".transport.noNative";

  /** A class whose name ends so is loaded once a channel of its kind is made. */
  private static final String TCP_SIGN = "SocketChannelConfig";

  final Host host;
  final Layers layers;
  final Router router;
  final Instrumentation instrumentation;
  private final @Nullable Runnable showUnseenSockets;
  private final Map<ClassLoader, Map<String, NettyCopy>> copies = new WeakHashMap<>();

  /** The packages whose property this agent has set. */
  private final Set<String> switched = ConcurrentHashMap.newKeySet();

  private final AtomicBoolean warnedOfUnseenSockets = new AtomicBoolean();
  private final AtomicBoolean warnedOfNio = new AtomicBoolean();

  public NettyRewriter(
      Host host,
      Layers layers,
      Instrumentation instrumentation,
      @Nullable Runnable showUnseenSockets) {
    this.host = host;
    this.layers = layers;
    this.router = new Router(layers);
    this.instrumentation = instrumentation;
    this.showUnseenSockets = showUnseenSockets;
  }

  /** Comes before the application's code. What the user has set stays. */
  public void switchToNio() {
    switchToNio(PLAIN_NETTY);
    System.getProperties().putIfAbsent("spark.io.mode.default", "NIO");
  }

  /** For a JVM that may be running Netty already. */
  public void installLate() {
    instrumentation.addTransformer(this, true);
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (isOfANativeTransport(internalName(type)) && instrumentation.isModifiableClass(type)) {
        loaded.add(type);
      }
    }
    try {
      // All at once, so that no thread runs a copy of which only a part is rewritten.
      instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | LinkageError refused) {
      warnOfUnseenSockets("a copy of Netty cannot be rewritten (" + refused + ")");
    }
    for (Class<?> type : loaded) {
      noteUse(type.getClassLoader(), internalName(type));
    }
  }

  @Override
  public byte @Nullable [] transform(
      Module module,
      @Nullable ClassLoader loader,
      @Nullable String className,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    if (className == null || loader == null || !isOfANativeTransport(className)) {
      return null;
    }
    if (redefined == null) {
      noteUse(loader, className);
    }
    String root = rootOf(className);
    if (root.isEmpty()) {
      return null;
    }
    // Shading renames the property along with the package.
    String netty = root.substring(0, root.length() - "/channel/".length()).replace('/', '.');
    if (host.options().nio && redefined == null) {
      switchToNio(netty);
    }
    boolean onNio = switched.contains(netty) && Boolean.getBoolean(netty + NO_NATIVE);
    return copyOf(loader, root)
        .rewrite(className.substring(root.length()), redefined != null, original, onNio);
  }

  /** The application is about to fail for want of what {@code nio=true} has taken away. */
  void warnOfNio() {
    if (!warnedOfNio.getAndSet(true)) {
      host.log().log(
          Log.Level.WARN,
          "nio=true has switched off Netty's native transport, but this program asks for epoll or a Unix socket; remove nio=true, which epoll does not need");
    }
  }

  private static boolean isOfANativeTransport(String className) {
    return className.contains("netty/")
        && (className.contains("/channel/epoll/")
            || className.contains("/channel/unix/")
            || className.contains("/channel/uring/"));
  }

  /** The channel package with its last slash, or empty for the incubator's io_uring. */
  private static String rootOf(String className) {
    int start = className.lastIndexOf(CHANNEL_PACKAGE);
    return start < 0 ? "" : className.substring(0, start + CHANNEL_PACKAGE.length());
  }

  private static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  private void noteUse(@Nullable ClassLoader loader, String className) {
    if (loader != null && className.endsWith(TCP_SIGN) && !className.contains("Domain")) {
      NettyCopy copy = className.contains("/uring/") ? null : copyOf(loader, rootOf(className));
      if (copy == null || !copy.isKnownToMatch()) {
        checkLater(copy);
      }
    }
  }

  private void switchToNio(String netty) {
    if (System.getProperties().putIfAbsent(netty + NO_NATIVE, "true") == null) {
      switched.add(netty);
    }
  }

  private synchronized NettyCopy copyOf(ClassLoader loader, String root) {
    Map<String, NettyCopy> byRoot = copies.get(loader);
    if (byRoot == null) {
      byRoot = new HashMap<>();
      copies.put(loader, byRoot);
    }
    NettyCopy copy = byRoot.get(root);
    if (copy == null) {
      copy = new NettyCopy(this, loader, root);
      byRoot.put(root, copy);
    }
    return copy;
  }

  /**
   * On a thread of its own: it loads classes, and no transformer sees those loaded inside another.
   *
   * @param copy null for io_uring, which shares its queues with the kernel and has no call to hook
   */
  private void checkLater(@Nullable NettyCopy copy) {
    if (warnedOfUnseenSockets.get()) {
      return;
    }
    Runnable check =
        new Runnable() {
          @Override
          public void run() {
            String mismatch = copy == null ? null : copy.findMismatch();
            if (copy == null) {
              warnOfUnseenSockets("this JVM uses Netty's io_uring transport");
            } else if (mismatch != null) {
              warnOfUnseenSockets("this JVM's Netty uses epoll and " + mismatch);
            }
          }
        };
    Thread thread = new Thread(check, "shunt");
    thread.setDaemon(false);
    thread.start();
  }

  private void warnOfUnseenSockets(String cause) {
    if (!warnedOfUnseenSockets.getAndSet(true)) {
      if (showUnseenSockets != null) {
        showUnseenSockets.run();
      }
      host.log().log(
          Log.Level.WARN, cause + ", so no agent can see its sockets; nio=true moves it to NIO");
    }
  }
}
