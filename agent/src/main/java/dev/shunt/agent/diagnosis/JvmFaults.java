package dev.shunt.agent.diagnosis;

import dev.shunt.agent.log.AgentLog;
import dev.shunt.core.Host;
import dev.shunt.core.Layers;
import dev.shunt.core.options.FaultRule;
import dev.shunt.core.options.Options;
import dev.shunt.core.perturb.FaultLayer;
import dev.shunt.core.perturb.FaultPlan;
import dev.shunt.core.support.Log;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The JVM's fault layer, and the plans that agents' options have given it. */
final class JvmFaults {
  final FaultLayer layer;
  private final Host host;
  private final List<FaultPlan> plans = new ArrayList<>();
  private final List<FaultPlan> strictPlans = new ArrayList<>();
  private final Map<List<String>, FaultPlan> attachedPlans = new HashMap<>();

  /** Two agents see the same properties and variables, which must not strike twice. */
  private final Set<List<String>> armedRules = new HashSet<>();

  /** Puts the layer on top. */
  JvmFaults(Host host, Layers layers) {
    this.host = host;
    this.layer = new FaultLayer(layers.top(), host);
    layers.stack(layer, true);
  }

  synchronized void arm(Options options, boolean attached) {
    List<String> texts = new ArrayList<>();
    for (FaultRule rule : options.faults) {
      texts.add(rule.text);
    }
    if (armedRules.add(texts)) {
      FaultPlan.Source source =
          options == host.options() ? FaultPlan.Source.LAUNCH : FaultPlan.Source.LATER_AGENT;
      FaultPlan plan = new FaultPlan(host, options.faults, options.seed, source, null);
      plans.add(plan);
      if (options.strict) {
        strictPlans.add(plan);
      }
      if (attached) {
        attachedPlans.put(texts, plan);
      }
      layer.arm(plan);
    }
  }

  synchronized void liftAttached() {
    for (FaultPlan plan : attachedPlans.values()) {
      layer.lift(plan);
    }
    armedRules.removeAll(attachedPlans.keySet());
    attachedPlans.clear();
  }

  /** Tells of each rule that never fired. Returns false if {@code strict} forbids that. */
  synchronized boolean reportUnfired() {
    boolean passes = true;
    for (FaultPlan plan : plans) {
      for (String complaint : plan.complaints()) {
        if (strictPlans.contains(plan)) {
          passes = false;
          AgentLog.complain("strict=true, but " + complaint);
        } else {
          host.log().log(Log.Level.WARN, complaint);
        }
      }
    }
    return passes;
  }
}
