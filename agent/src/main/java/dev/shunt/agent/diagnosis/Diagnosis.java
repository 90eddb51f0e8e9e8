package dev.shunt.agent.diagnosis;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.Layers;
import dev.shunt.core.options.FaultRule;
import dev.shunt.core.options.Options;
import dev.shunt.core.perturb.FaultLayer;
import dev.shunt.core.request.SentRequests;
import dev.shunt.core.support.Log;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JVM's faults and its recording, each made when it is first asked for. */
public final class Diagnosis {
  final Host host;
  final Layers layers;
  final JvmPlaintext plaintext;

  /** Null unless calls are being traced. */
  volatile @Nullable Journal journal;

  private final JvmTracing tracing = new JvmTracing(this);
  private volatile @Nullable JvmFaults faults;
  private boolean followsRequests;

  public Diagnosis(Host host, Layers layers, Instrumentation instrumentation) {
    this.plaintext = new JvmPlaintext(this, instrumentation);
    this.host = host;
    this.layers = layers;
  }

  public @Nullable Journal journal() {
    return journal;
  }

  /** Puts the fault layer on top of those that there are, unless it is among them. */
  public void stackFaults() {
    faults();
  }

  /** The faults lie beneath a new trace, and are armed once it can record them. */
  public void add(Options options, boolean print, String agent, boolean attached)
      throws IOException {
    JvmFaults armed = options.faults.isEmpty() ? null : faults();
    if (options.requests || anyAwaitsRequest(options.faults)) {
      followRequests();
    }
    if (options.plaintext && (armed != null || options.traceDir == null)) {
      // For faults, now or from a test, which must lie beneath it.
      faults();
      plaintext.start(attached && options.traceDir != null);
    }
    if ((print || options.traceDir != null)
        && !tracing.start(options, print, agent, attached)
        && attached) {
      host.log().log(Log.Level.WARN, "this JVM is already being traced");
    }
    if (armed != null) {
      armed.arm(options, attached);
    }
  }

  /** Stops recording, and lifts the faults that came with an attach. */
  public void detach() {
    tracing.detach();
  }

  /** Tells of each rule that never fired. Returns false if {@code strict} forbids that. */
  public boolean reportUnfired() {
    JvmFaults known = faults;
    return known == null || known.reportUnfired();
  }

  /** Follows the requests that this JVM sends from now on, also inside TLS. */
  public synchronized SentRequests followRequests() {
    FaultLayer layer = faults().layer;
    if (!followsRequests) {
      followsRequests = true;
      plaintext.start(false);
      layer.followRequests(new Decoders());
    }
    return layer.sentRequests();
  }

  static boolean anyAwaitsRequest(List<FaultRule> rules) {
    for (FaultRule rule : rules) {
      if (rule.awaitsRequest()) {
        return true;
      }
    }
    return false;
  }

  synchronized JvmFaults faults() {
    JvmFaults known = faults;
    if (known == null) {
      known = new JvmFaults(host, layers);
      faults = known;
    }
    return known;
  }

  void liftAttachedFaults() {
    JvmFaults known = faults;
    if (known != null) {
      known.liftAttached();
    }
  }
}
