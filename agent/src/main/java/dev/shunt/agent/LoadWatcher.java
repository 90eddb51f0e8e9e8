package dev.shunt.agent;

import dev.shunt.agent.netty.NettyRewriter;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Learns from the names of classes, as they load, that JMX has started or that Netty is in use. So
 * a JVM without Netty loads none of the agent's code for it.
 */
final class LoadWatcher implements ClassFileTransformer, Runnable {
  private static final String JMX_FACTORY = "java.lang.management.ManagementFactory";

  /** What has loaded once the platform's MBean server exists. */
  private static final List<String> JMX_TRACES =
      List.of("com.sun.jmx.mbeanserver.JmxMBeanServer", JMX_FACTORY + "$PlatformMBeanFinder");

  private final Agent agent;
  private final JvmHost host;
  private final Instrumentation instrumentation;
  private final AtomicBoolean sawJmx = new AtomicBoolean();
  private @Nullable NettyRewriter netty;

  LoadWatcher(Agent agent, JvmHost host, Instrumentation instrumentation) {
    this.agent = agent;
    this.host = host;
    this.instrumentation = instrumentation;
  }

  void install() {
    if (host.options().nio) {
      netty().switchToNio();
    }
    // Like the rewriter, so that the JVM hands each class over once for both.
    instrumentation.addTransformer(this, true);
    int found = 0;
    for (Class<?> type : instrumentation.getInitiatedClasses(null)) {
      found += JMX_TRACES.contains(type.getName()) ? 1 : 0;
    }
    if (found == JMX_TRACES.size()) {
      reactToJmx();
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
    } else if (className != null && loader != null && className.contains("netty/")) {
      return netty().transform(module, loader, className, redefined, domain, original);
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
        reactToJmx();
      }
    }
  }

  /**
   * On a thread of its own: it loads classes, and no transformer sees those loaded inside another.
   */
  private void reactToJmx() {
    if (!sawJmx.getAndSet(true)) {
      new Thread(this, "shunt").start();
    }
  }

  @Override
  public void run() {
    agent.jmxStarted(host);
  }

  private synchronized NettyRewriter netty() {
    if (netty == null) {
      Runnable showUnseenSockets =
          new Runnable() {
            @Override
            public void run() {
              agent.nativeTransportUsed();
            }
          };
      netty = new NettyRewriter(host, host.layers, instrumentation, showUnseenSockets);
    }
    return netty;
  }
}
