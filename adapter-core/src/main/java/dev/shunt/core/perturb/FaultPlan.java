package dev.shunt.core.perturb;

import dev.shunt.core.Host;
import dev.shunt.core.Journal;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.FaultRule;
import dev.shunt.core.support.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  /** When each outage first struck, by its rule's text. */
  private final Map<String, Long> outages = new HashMap<>();

  private final Map<FaultRule, Throttle.Link[]> links = new HashMap<>();
  private volatile @Nullable TcpSocket lastBroken;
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
      String why =
          !rule.target.includesProcess(name)
              ? ", as this process is called '" + name + "'"
              : rule.typedKind == FaultKind.PARTITION
                  ? ": no connection is known to join those nodes. A node's own are known by its threads, or by an address that they bind"
                  : "";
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

  synchronized Dice diceFor(TcpSocket socket, Parties parties, boolean isNew) {
    String label = takeLabel(socket, isNew);
    List<FaultRule> applying = new ArrayList<>();
    for (FaultRule rule : rules) {
      FaultRule placed =
          rule.target.includesProcess(host.options().name)
                  && rule.target.includesLabel(label)
                  && !(isNew && isOver(rule))
              ? parties.place(rule)
              : null;
      if (placed != null) {
        applying.add(placed);
      }
    }
    return new Dice(this, socket, label, seed, applying);
  }

  /** Whether a rule may act on an open connection before it makes another call. */
  boolean actsAtOnce(Parties parties, boolean onlyIfNamed) {
    for (FaultRule rule : rules) {
      if (rule.actsAtOnce()
          && (!onlyIfNamed || (rule.target.isNarrow() && parties.place(rule) != null))) {
        return true;
      }
    }
    return false;
  }

  /** How long a fault lasts that strikes now. */
  synchronized long nanosLeft(FaultRule rule) {
    Long began = outages.get(rule.text);
    return began == null ? rule.nanos : rule.nanos - (System.nanoTime() - began);
  }

  synchronized boolean isUsedUp(FaultRule rule) {
    return firings.getOrDefault(rule.origin, 0L) == rule.count
        || (rule.typedKind.isOutage() && nanosLeft(rule) <= 0);
  }

  /** What one direction of all the rule's connections shares. */
  synchronized Throttle.Link linkOf(FaultRule rule, boolean output) {
    links.putIfAbsent(rule, new Throttle.Link[] {new Throttle.Link(), new Throttle.Link()});
    return Objects.requireNonNull(links.get(rule))[output ? 1 : 0];
  }

  /** The socket that was last ended or held, if any. */
  @Nullable TcpSocket lastBroken() {
    return lastBroken;
  }

  /** As {@link Journal#lagging}. */
  void noteLag(TcpSocket socket, boolean behind) {
    for (Journal journal : Arrays.asList(host.journal(), ownJournal)) {
      if (journal != null) {
        journal.lagging(socket, behind);
      }
    }
  }

  /** Records a fault, unless its rule has used up its count or its time. */
  boolean fire(FaultRule rule, TcpSocket socket, String pinnedRule) {
    synchronized (this) {
      if (isUsedUp(rule)) {
        return false;
      }
      firings.put(rule.origin, firings.getOrDefault(rule.origin, 0L) + 1);
      if (rule.typedKind.isOutage()) {
        outages.putIfAbsent(rule.text, System.nanoTime());
      }
    }
    if (rule.kind.ends() || rule.kind.holds()) {
      lastBroken = socket;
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
        && rule.typedKind.ends()
        && !rule.awaitsRequest()
        && rule.count == Long.MAX_VALUE
        && firings.containsKey(rule);
  }
}
