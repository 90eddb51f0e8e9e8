package dev.shunt.core.perturb;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.FaultRule;
import dev.shunt.core.support.Log;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rules that are armed and lifted together. A plan numbers connections and counts offsets from the
 * moment when it is armed, so it means the same whatever the JVM did before.
 */
public final class FaultPlan {
  /** Who has asked for a plan. */
  public enum Source {
    /** The options of the JVM's first agent. */
    LAUNCH,
    /** Those of an agent that was loaded later. */
    LATER_AGENT,
    TEST
  }

  private final Host host;
  private final List<FaultRule> rules;
  private final long seed;
  private final Source source;
  private final @Nullable Journal ownJournal;
  private final Map<FaultRule, Long> firings = new HashMap<>();
  private final Map<Character, Long> turns = new HashMap<>();
  private volatile boolean lifted;

  /** Its place among the layer's plans, from 1 on. Set before any other thread sees the plan. */
  long serial;

  /**
   * @param ownJournal told of this plan's faults, as the JVM's own trace is of all
   */
  public FaultPlan(
      Host host, List<FaultRule> rules, long seed, Source source, @Nullable Journal ownJournal) {
    this.host = host;
    this.rules = rules;
    this.seed = seed;
    this.source = source;
    this.ownJournal = ownJournal;
  }

  /** A sentence for each rule that has not fired: a test must not pass for that reason. */
  public synchronized List<String> complaints() {
    String name = host.options().name;
    Map<String, String> unfired = new LinkedHashMap<>();
    for (FaultRule rule : rules) {
      String why = rule.appliesInProcess(name) ? "" : ", as this process is called '" + name + "'";
      unfired.put(rule.text, "the fault '" + rule.text + "' never fired" + why);
    }
    for (FaultRule rule : firings.keySet()) {
      unfired.remove(rule.text);
    }
    return new ArrayList<>(unfired.values());
  }

  /**
   * Ports change from run to run, so a connection is known by its role and its turn.
   *
   * @param isNew false for a connection that was open when the plan was armed
   */
  synchronized String takeLabel(TcpSocket socket, boolean isNew) {
    char role = !isNew ? 'o' : socket.isAccepted() ? 'a' : 'd';
    long turn = turns.getOrDefault(role, 0L) + 1;
    turns.put(role, turn);
    return role + Long.toString(turn);
  }

  synchronized Dice diceFor(TcpSocket socket, boolean isNew) {
    String label = takeLabel(socket, isNew);
    List<FaultRule> applying = new ArrayList<>();
    for (FaultRule rule : rules) {
      if (rule.appliesInProcess(host.options().name)
          && rule.appliesToConnection(label, socket.local().getPort(), socket.peer().getPort())
          && !(isNew && isOver(rule))) {
        applying.add(rule);
      }
    }
    return new Dice(this, socket, label, seed, applying);
  }

  /** Whether a rule may end an open connection before it makes another call. */
  boolean endsAtOnce(TcpSocket socket, boolean onlyByPort) {
    for (FaultRule rule : rules) {
      if (rule.kind.ends()
          && rule.after == 0
          && rule.aim == null
          && (!onlyByPort || rule.namesEither(socket.local().getPort(), socket.peer().getPort()))) {
        return true;
      }
    }
    return false;
  }

  /** Records a fault, unless its rule has used up its count. */
  boolean fire(FaultRule rule, TcpSocket socket, String pinnedRule) {
    synchronized (this) {
      long fired = firings.getOrDefault(rule.origin, 0L);
      if (fired == rule.count) {
        return false;
      }
      firings.put(rule.origin, fired + 1);
    }
    Journal journal = host.journal();
    if (journal != null) {
      journal.fault(socket, pinnedRule, source != Source.LAUNCH);
    }
    if (ownJournal != null) {
      ownJournal.fault(socket, pinnedRule, false);
    }
    host.log().log(Log.Level.DEBUG, "fault " + pinnedRule);
    return true;
  }

  void markLifted() {
    lifted = true;
  }

  boolean isLifted() {
    return lifted;
  }

  /** In a test an ending is one event, like a server's restart, so the reconnect gets through. */
  private boolean isOver(FaultRule rule) {
    return source == Source.TEST
        && rule.kind.ends()
        && rule.count == Long.MAX_VALUE
        && firings.containsKey(rule);
  }
}
