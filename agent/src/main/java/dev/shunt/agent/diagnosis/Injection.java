package dev.shunt.agent.diagnosis;

import dev.shunt.core.Host;
import dev.shunt.core.Layer;
import dev.shunt.core.Layers;
import dev.shunt.core.options.FaultRule;
import dev.shunt.core.options.FaultRules;
import dev.shunt.core.options.Options;
import dev.shunt.core.options.Setting;
import dev.shunt.core.perturb.FaultLayer;
import dev.shunt.core.perturb.FaultPlan;
import dev.shunt.core.trace.Tracer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Faults that a test has armed, and the trace of that while. The JUnit extension calls the public
 * methods by name from another class loader.
 */
public final class Injection {
  private final Layers layers;
  private final FaultLayer faults;
  private final FaultPlan plan;
  private final @Nullable Tracer tracer;
  private final @Nullable Layer traceLayer;

  public Injection(
      Diagnosis diagnosis, String agent, String rules, long seed, @Nullable String traceDir)
      throws IOException {
    List<FaultRule> parsed = FaultRules.parse(new Setting("faults", rules), System.getenv());
    Host host = diagnosis.host;
    this.layers = diagnosis.layers;
    this.faults = diagnosis.faults().layer;
    faults.expectPlans();
    if (Diagnosis.anyAwaitsRequest(parsed)) {
      diagnosis.followRequests();
    }
    if (traceDir == null) {
      tracer = null;
      traceLayer = null;
    } else {
      Properties settings = new Properties();
      settings.setProperty("shunt.trace", traceDir);
      tracer = Tracer.passing(host, new Options("payload=0", settings, Map.of()));
      traceLayer = tracer.begin(layers.top(), "this JVM", agent, true);
      layers.stack(traceLayer, true);
    }
    this.plan = new FaultPlan(host, parsed, seed, FaultPlan.Source.TEST, tracer);
    faults.arm(plan);
  }

  /** A sentence for each rule that has not fired. */
  public List<String> complaints() {
    return plan.complaints();
  }

  /** Resets the connections that were made or used since the faults were armed. */
  public void abortConnections() {
    faults.abortConnections(plan);
  }

  /** Gives another thread a moment to close the socket that the faults have broken. */
  public void awaitClose() {
    faults.awaitClose(plan);
  }

  /** Lifts the faults, and ends the trace. A second call does no harm. */
  public synchronized void lift() {
    faults.lift(plan);
    if (tracer != null && traceLayer != null) {
      layers.unstack(traceLayer);
      tracer.end(false);
    }
  }
}
