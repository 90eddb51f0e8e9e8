package dev.shunt.agent;

import dev.shunt.core.Host;
import dev.shunt.core.Log;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Learns from the names of classes, as they load, that JMX has started or that Netty is reaching
 * for a native transport, which bypasses the JDK. So it finds shaded copies too, and changes no
 * class.
 */
final class LoadWatcher implements ClassFileTransformer {
  private static final String NO_NATIVE = ".transport.noNative";
  private static final List<String> NATIVE_SWITCHES =
      List.of("/channel/epoll/Epoll", "/channel/uring/IoUring");
  private static final List<String> NATIVE_CHANNELS =
      List.of("/channel/epoll/AbstractEpollChannel", "/channel/uring/AbstractIoUringChannel");
  private static final String JMX_FACTORY = "java.lang.management.ManagementFactory";

  /** What has loaded once the platform's MBean server exists. */
  private static final List<String> JMX_TRACES =
      List.of("com.sun.jmx.mbeanserver.JmxMBeanServer", JMX_FACTORY + "$PlatformMBeanFinder");

  private final Agent agent;
  private final Host host;
  private final AtomicBoolean sawNativeTransport = new AtomicBoolean();
  private final AtomicBoolean sawJmx = new AtomicBoolean();

  LoadWatcher(Agent agent, Host host) {
    this.agent = agent;
    this.host = host;
  }

  void install(Instrumentation instrumentation) {
    if (host.options().nio) {
      System.setProperty("io.netty" + NO_NATIVE, "true");
      System.getProperties().putIfAbsent("spark.io.mode.default", "NIO");
    }
    // Like the rewriter, so that the JVM hands each class over once for both.
    instrumentation.addTransformer(this, true);
    int found = 0;
    for (Class<?> type : instrumentation.getInitiatedClasses(null)) {
      found += JMX_TRACES.contains(type.getName()) ? 1 : 0;
    }
    if (found == JMX_TRACES.size()) {
      reactOnce(sawJmx);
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
    if (className != null && loader == null && className.contains("/jmx/")) {
      watchJmx();
    } else if (className != null && loader != null && className.contains("/channel/")) {
      watchNetty(className);
    }
    return null;
  }

  /** The application's own server does not count: the platform's would start logging too early. */
  private void watchJmx() {
    if (sawJmx.get()) {
      return;
    }
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getClassName().equals(JMX_FACTORY)
          && frame.getMethodName().equals("getPlatformMBeanServer")) {
        reactOnce(sawJmx);
      }
    }
  }

  private void watchNetty(String className) {
    for (String suffix : host.options().nio ? NATIVE_SWITCHES : NATIVE_CHANNELS) {
      if (className.endsWith(suffix) && host.options().nio) {
        // Shading renames the property along with the package.
        String netty = className.substring(0, className.length() - suffix.length());
        System.setProperty(netty.replace('/', '.') + NO_NATIVE, "true");
      } else if (className.endsWith(suffix)) {
        reactOnce(sawNativeTransport);
      }
    }
  }

  /**
   * On a thread of its own: it loads classes, and no transformer sees those loaded inside another.
   */
  private void reactOnce(AtomicBoolean seen) {
    if (seen.getAndSet(true)) {
      return;
    }
    Runnable reaction =
        new Runnable() {
          @Override
          public void run() {
            if (seen == sawJmx) {
              agent.jmxStarted(host);
            } else {
              agent.nativeTransportUsed();
              host.log().log(
                  Log.Level.WARN,
                  "this JVM uses Netty's native transport, whose sockets no agent can see; nio=true moves it to NIO");
            }
          }
        };
    new Thread(reaction, "shunt").start();
  }
}
