package dev.shunt.agent;

import dev.shunt.agent.diagnosis.Diagnosis;
import dev.shunt.agent.diagnosis.Injection;
import dev.shunt.agent.diagnosis.RunningJvm;
import dev.shunt.agent.jdk.JdkRewriter;
import dev.shunt.agent.jdk.JdkUnixSockets;
import dev.shunt.agent.jdk.Linkage;
import dev.shunt.agent.log.AgentLog;
import dev.shunt.agent.netty.NettyRewriter;
import dev.shunt.agent.rewrite.Bridge;
import dev.shunt.core.Host;
import dev.shunt.core.Layers;
import dev.shunt.core.SocketCalls;
import dev.shunt.core.options.Nodes;
import dev.shunt.core.options.OptionException;
import dev.shunt.core.options.Options;
import dev.shunt.core.options.RequestPattern;
import dev.shunt.core.options.Setting;
import dev.shunt.core.perturb.RetryLayer;
import dev.shunt.core.perturb.SplitLayer;
import dev.shunt.core.redirect.RedirectLayer;
import dev.shunt.core.support.Log;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stacks the layers and puts them beneath the JDK. A later load or attach can add faults and
 * tracing to them, and changes nothing else.
 */
public abstract class Agent {
  private static final int EXIT_REFUSED = 2;

  private final String name;
  private boolean started;
  private @Nullable JvmHost host;

  /** Why there is no host. */
  private String whyOff = "enabled= or processes= has switched the agent off";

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
      Runtime.getRuntime().halt(EXIT_REFUSED);
    }
  }

  /** A bad option must not stop a JVM that is at work. */
  public final synchronized void attach(String argument, Instrumentation instrumentation)
      throws IOException {
    if (!argument.equals(Options.DETACH)) {
      load(argument, instrumentation, true);
    } else if (host != null) {
      host.diagnosis.detach();
    }
  }

  /**
   * Arms faults for a test. The JUnit extension calls this by name, so it must stay.
   *
   * @param traceDir where to record until they are lifted, if anywhere
   * @throws IllegalArgumentException for a bad rule
   * @throws IllegalStateException if no fault could fire in this JVM
   */
  public final synchronized Injection inject(String rules, long seed, @Nullable String traceDir)
      throws IOException {
    try {
      return new Injection(diagnosis(), name, rules, seed, traceDir);
    } catch (OptionException bad) {
      throw new IllegalArgumentException(bad.getMessage(), bad);
    }
  }

  /**
   * Follows this JVM's requests from now on, and forgets those sent so far. The JUnit extension
   * calls this and {@link #sent} by name too.
   *
   * @param keep whether to keep those that follow
   */
  public final synchronized void followRequests(boolean keep) {
    diagnosis().followRequests().restart(keep);
  }

  /** The names of the kept requests that went to these servers, and begin so. */
  public final synchronized List<String> sent(String servers, String beginning) {
    try {
      return diagnosis()
          .followRequests()
          .named(new Nodes(new Setting("the server", servers)), new RequestPattern(beginning));
    } catch (OptionException bad) {
      throw new IllegalArgumentException(bad.getMessage(), bad);
    }
  }

  private Diagnosis diagnosis() {
    if (host == null || !host.checkHooks()) {
      throw new IllegalStateException("Shunt cannot inject faults: " + whyUnfit());
    }
    return host.diagnosis;
  }

  /** Returns false for a bad option, or if {@code strict} is not satisfied. */
  private synchronized boolean load(
      String argument, Instrumentation instrumentation, boolean attached) throws IOException {
    try {
      Options options = new Options(argument, System.getProperties(), System.getenv());
      if (options.active && !started) {
        start(options, instrumentation, attached);
      } else if (options.active && host != null) {
        host.checkHooks();
        host.diagnosis.add(options, prints(options), name, attached);
      }
      if (options.active && options.strict && (host == null || !host.checkHooks())) {
        AgentLog.complain("strict=true, but " + whyUnfit());
        return false;
      }
      return true;
    } catch (OptionException bad) {
      AgentLog.complain(String.valueOf(bad.getMessage()));
      return false;
    }
  }

  private String whyUnfit() {
    return host == null ? whyOff : "some of the agent's hooks do not fit this JDK";
  }

  private void start(Options options, Instrumentation instrumentation, boolean attached)
      throws IOException {
    Log log = new AgentLog(options.log, options.name, options.logFile);
    started = true;
    JvmHost hooked = hook(options, log, instrumentation, attached);
    if (hooked == null) {
      return;
    }
    host = hooked;
    if (attached) {
      // What its sockets have carried so far is unknown, so no ring could ever join their streams.
      hooked.interpose();
      new RunningJvm(hooked).adoptSockets();
      hooked.diagnosis.add(options, prints(options), name, true);
      new NettyRewriter(hooked, hooked.layers, instrumentation, null).installLate();
    } else {
      stackLayers(hooked);
      hooked.diagnosis.add(options, prints(options), name, false);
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
          new RedirectLayer(layers.top(), hooked, new JdkUnixSockets(hooked.kernel())), false);
    }
    if (!options.faults.isEmpty()) {
      hooked.diagnosis.stackFaults();
    }
    if (options.split) {
      layers.stack(new SplitLayer(layers.top(), hooked), true);
    }
    if (options.connectRetries > 0) {
      layers.stack(new RetryLayer(layers.top(), hooked), true);
    }
  }

  private @Nullable JvmHost hook(
      Options options, Log log, Instrumentation instrumentation, boolean attached) {
    String unsupported = Platform.findUnsupported(System.getProperties());
    if (unsupported != null) {
      return stayOff(unsupported, options, log);
    }
    try {
      if (!Bridge.define(instrumentation)) {
        whyOff = "another class loader has its own copy of the agent";
        return options.faults.isEmpty() ? null : stayOff(whyOff, options, log);
      }
      // A trace or a fault that misses calls would mislead, ring or no ring.
      boolean checksNow =
          Platform.isUntestedJdk()
              || existsToTrace()
              || prints(options)
              || options.traceDir != null
              || options.requests
              || !options.faults.isEmpty();
      String missing = checksNow ? new Linkage().findMissingMember() : null;
      if (missing != null) {
        return stayOff("cannot hook this JDK: it has no " + missing, options, log);
      }
      boolean mayPair = !attached && !existsToTrace() && options.pair != Options.Pair.NEVER;
      JvmHost hooked =
          new JvmHost(options, log, new JdkRewriter(instrumentation, mayPair), instrumentation);
      hooked.hook();
      if (checksNow) {
        hooked.checkHooks();
      }
      return hooked;
    } catch (IOException | ReflectiveOperationException | UnmodifiableClassException failure) {
      return stayOff("cannot hook this JDK: " + failure, options, log);
    }
  }

  private @Nullable JvmHost stayOff(String cause, Options options, Log log) {
    whyOff = cause;
    if (!options.strict) {
      log.stayingOnTcp(options.faults.isEmpty() ? cause : cause + ", so no fault is injected");
    }
    return null;
  }

  private boolean prints(Options options) {
    return options.print != null ? options.print : options.traceDir == null && existsToTrace();
  }
}
