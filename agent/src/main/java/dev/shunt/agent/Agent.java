package dev.shunt.agent;

import dev.shunt.agent.jdk.Bridge;
import dev.shunt.agent.jdk.Linkage;
import dev.shunt.agent.log.AgentLog;
import dev.shunt.agent.netty.NettyRewriter;
import dev.shunt.core.Host;
import dev.shunt.core.Layers;
import dev.shunt.core.Log;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.Text;
import dev.shunt.core.options.OptionException;
import dev.shunt.core.options.Options;
import dev.shunt.core.perturb.FaultLayer;
import dev.shunt.core.perturb.RetryLayer;
import dev.shunt.core.perturb.SplitLayer;
import dev.shunt.core.redirect.RedirectLayer;
import dev.shunt.core.trace.Tracer;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import org.jspecify.annotations.Nullable;

/**
 * Stacks the layers and puts them beneath the JDK. A later load or attach can add tracing to them,
 * and changes nothing else.
 */
public abstract class Agent {
  private static final int EXIT_BAD_OPTION = 2;

  private final String name;
  private boolean started;
  private @Nullable JvmHost host;

  protected Agent(String name) {
    this.name = name;
  }

  /** The lowest layer, which moves the bytes. */
  protected abstract SocketCalls transport(Host host);

  /** Such an agent prints each call unless it is told to record them. */
  protected abstract boolean existsToTrace();

  protected void nativeTransportUsed() {}

  protected void jmxStarted(Host host) {}

  public final void launch(String argument, Instrumentation instrumentation) throws IOException {
    if (!load(argument, instrumentation, false)) {
      Runtime.getRuntime().halt(EXIT_BAD_OPTION);
    }
  }

  /** A bad option must not stop a JVM that is at work. */
  public final void attach(String argument, Instrumentation instrumentation) throws IOException {
    load(argument, instrumentation, true);
  }

  /** Returns false for a bad option. */
  private boolean load(String argument, Instrumentation instrumentation, boolean attached)
      throws IOException {
    try {
      Options options = new Options(argument, System.getProperties(), System.getenv());
      if (options.active && !started) {
        start(options, instrumentation, attached);
      } else if (options.active && host != null) {
        host.checkHooks();
        addTracing(host, options, attached);
      }
      return true;
    } catch (OptionException bad) {
      System.err.println("shunt: " + Text.printable(String.valueOf(bad.getMessage())));
      return false;
    }
  }

  private void start(Options options, Instrumentation instrumentation, boolean attached)
      throws IOException {
    Log log = new AgentLog(options.log, options.name, options.logFile);
    started = true;
    JvmHost hooked = hook(options, log, instrumentation);
    if (hooked == null) {
      return;
    }
    host = hooked;
    if (attached) {
      // What its sockets have carried so far is unknown, so no ring could ever join their streams.
      hooked.interpose();
      new RunningJvm(hooked).adoptSockets();
      addTracing(hooked, options, true);
      new NettyRewriter(hooked, hooked.layers, instrumentation, null).installLate();
    } else {
      stackLayers(hooked);
      addTracing(hooked, options, false);
      hooked.interpose();
      new LoadWatcher(this, hooked, instrumentation).install();
    }
  }

  /** From the bottom up. A layer that is switched off is left out. */
  private void stackLayers(JvmHost hooked) throws IOException {
    Options options = hooked.options();
    Layers layers = hooked.layers;
    layers.stack(transport(hooked), false);
    if (!options.redirects.isEmpty()) {
      Bridge.defineLate("sun/nio/ch/ShuntUnix");
      layers.stack(
          new RedirectLayer(layers.top(), hooked, new JdkUnixSockets(hooked.memory())), false);
    }
    if (!options.faults.isEmpty()) {
      layers.stack(new FaultLayer(layers.top(), hooked), true);
    }
    if (options.split) {
      layers.stack(new SplitLayer(layers.top(), hooked), true);
    }
    if (options.connectRetries > 0) {
      layers.stack(new RetryLayer(layers.top(), hooked), true);
    }
  }

  private @Nullable JvmHost hook(Options options, Log log, Instrumentation instrumentation) {
    String unsupported = Platform.findUnsupported(System.getProperties());
    if (unsupported != null) {
      log.stayingOnTcp(unsupported);
      return null;
    }
    try {
      if (!Bridge.define(instrumentation)) {
        return null;
      }
      // A trace or a fault that misses calls would mislead, ring or no ring.
      boolean checksNow =
          Platform.isUntestedJdk()
              || existsToTrace()
              || prints(options)
              || options.traceDir != null
              || !options.faults.isEmpty();
      String missing = checksNow ? new Linkage().findMissingMember() : null;
      if (missing != null) {
        log.stayingOnTcp("cannot hook this JDK: it has no " + missing);
        return null;
      }
      JvmHost hooked = new JvmHost(options, log, instrumentation);
      hooked.hook();
      if (checksNow) {
        hooked.checkHooks();
      }
      return hooked;
    } catch (IOException | ReflectiveOperationException | UnmodifiableClassException failure) {
      log.stayingOnTcp("cannot hook this JDK: " + failure);
      return null;
    }
  }

  private boolean prints(Options options) {
    return options.print != null ? options.print : options.traceDir == null && existsToTrace();
  }

  private void addTracing(JvmHost hooked, Options options, boolean attached) throws IOException {
    boolean print = prints(options);
    if (!print && options.traceDir == null) {
      return;
    }
    if (hooked.journal() != null) {
      if (attached) {
        hooked.log().log(Log.Level.WARN, "this JVM is already being traced");
      }
      return;
    }
    String processName = hooked.options().name;
    Tracer tracer =
        new Tracer(
            hooked, options, print ? new AgentLog(Log.Level.TRACE, processName, null) : null);
    hooked.layers.stack(tracer.begin(hooked.layers.top(), processName, name, attached), true);
    hooked.setJournal(tracer);
    if (attached) {
      new RunningJvm(hooked).noteBlockedCalls(tracer);
    }
  }
}
