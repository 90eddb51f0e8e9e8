package dev.shunt.core.options;

import dev.shunt.core.support.Log;
import java.nio.file.attribute.GroupPrincipal;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The agents' options, all checked at once. {@code docs/options.md} describes each. */
public final class Options {
  /** Given to an attach in place of options, this stops the recording. */
  public static final String DETACH = "detach";

  /** When to look for the peer's agent. */
  public enum Pair {
    BUSY,
    ALWAYS,
    NEVER
  }

  public static final int MIN_RING = 64;
  public static final int MAX_RING = 256 << 20;

  private static final int BULK_RING = 4 << 20;
  private static final int MAX_CONNECT_RETRIES = 1000;
  private static final int MIN_ROLLING_LIMIT = 1 << 20;
  private static final int MIN_TRACE_LIMIT = 4096;

  /** False if {@code enabled} or {@code processes} rules this JVM out. */
  public final boolean active;

  public final boolean nio;

  /** The Unix socket that stands for each port. */
  public final Map<Integer, String> redirects;

  public final String name;
  public final @Nullable String traceDir;
  public final long payloadBytes;
  public final boolean plaintext;
  public final boolean requests;
  public final long traceLimitBytes;
  public final boolean traceRolls;

  /** 0 if recording goes on until the JVM exits. */
  public final long traceNanos;

  /** Null if it is left to the agent. */
  public final @Nullable Boolean print;

  public final boolean split;
  public final int connectRetries;
  public final List<FaultRule> faults;
  public final long seed;
  public final boolean strict;
  public final Log.Level log;
  public final @Nullable String logFile;
  public final Pair pair;
  public final long spinNanos;
  public final boolean backoff;
  public final long contactNanos;
  public final int ringBytes;

  /**
   * The ring of a connection with large calls. It outgrows a core's cache, which makes it faster.
   */
  public final int bulkRingBytes;

  public final long memoryBytes;
  public final String shmDir;

  /** Null if it pairs within its user. */
  public final @Nullable GroupPrincipal group;

  private final @Nullable PortSet ports;
  private final @Nullable PortSet skipPorts;

  /**
   * @param argument the text after the jar's name
   * @throws OptionException for an unknown key or a bad value
   */
  public Options(String argument, Properties properties, Map<String, String> variables) {
    Settings settings = new Settings(argument, properties, variables);
    Setting typedName = settings.find(Option.NAME);
    name =
        typedName == null
            ? ProcessName.of(properties, variables)
            : ProcessName.withPid(typedName.text());
    // A launcher's rank reaches every JVM beneath it, so the jar or the class can select too.
    String glob = settings.get(Option.PROCESSES).text();
    boolean selected =
        ProcessName.matches(glob, name)
            || (typedName == null && ProcessName.matches(glob, ProcessName.mainOf(properties)));
    active = settings.get(Option.ENABLED).bool() && selected;
    nio = settings.get(Option.NIO).bool();
    Setting redirect = settings.find(Option.REDIRECT);
    redirects = redirect == null ? Map.of() : Redirects.parse(redirect, variables);
    ports = portSet(settings.find(Option.PORTS));
    skipPorts = portSet(settings.find(Option.SKIP_PORTS));
    traceDir = path(settings.find(Option.TRACE), variables);
    Setting payload = settings.get(Option.PAYLOAD);
    payloadBytes = payload.text().equalsIgnoreCase("all") ? Long.MAX_VALUE : payload.bytes();
    plaintext = settings.get(Option.PLAINTEXT).bool();
    requests = settings.get(Option.REQUESTS).bool();
    traceLimitBytes = traceLimitBytes(settings.get(Option.TRACE_LIMIT));
    traceRolls = settings.get(Option.TRACE_ROLL).bool();
    if (traceRolls && traceLimitBytes < MIN_ROLLING_LIMIT) {
      throw settings.get(Option.TRACE_LIMIT).invalid("expected 1m or more with trace-roll");
    }
    Setting traceFor = settings.find(Option.TRACE_FOR);
    traceNanos = traceFor == null ? 0 : Math.max(1, traceFor.nanos());
    Setting printing = settings.find(Option.PRINT);
    print = printing == null ? null : printing.bool();
    split = settings.get(Option.SPLIT).bool();
    connectRetries = (int) settings.get(Option.CONNECT_RETRIES).integer(0, MAX_CONNECT_RETRIES);
    Setting rules = settings.find(Option.FAULTS);
    faults = rules == null ? List.of() : FaultRules.parse(rules, variables);
    seed = settings.get(Option.SEED).integer(Long.MIN_VALUE, Long.MAX_VALUE);
    strict = settings.get(Option.STRICT).bool();
    log = settings.get(Option.LOG).choice(Log.Level.values());
    logFile = path(settings.find(Option.LOG_FILE), variables);
    pair = settings.get(Option.PAIR).choice(Pair.values());
    spinNanos = settings.get(Option.SPIN).nanos();
    backoff = settings.get(Option.BACKOFF).bool();
    contactNanos = settings.get(Option.CONTACT).nanos();
    ringBytes = ringBytes(settings.get(Option.RING));
    bulkRingBytes = settings.find(Option.RING) == null ? BULK_RING : ringBytes;
    memoryBytes = settings.get(Option.MEMORY).bytes();
    shmDir = HomePath.expand(settings.get(Option.SHM_DIR).text(), variables);
    Setting groupName = settings.find(Option.GROUP);
    group = groupName == null ? null : groupName.group();
  }

  /** Whether a connection between these ports is handled. An unknown port is 0. */
  public boolean handles(int localPort, int peerPort) {
    return (ports == null || ports.containsEither(localPort, peerPort))
        && (skipPorts == null || !skipPorts.containsEither(localPort, peerPort));
  }

  private static @Nullable PortSet portSet(@Nullable Setting setting) {
    return setting == null ? null : new PortSet(setting);
  }

  private static @Nullable String path(@Nullable Setting setting, Map<String, String> variables) {
    return setting == null ? null : HomePath.expand(setting.text(), variables);
  }

  private static long traceLimitBytes(Setting setting) {
    if (setting.bytes() < MIN_TRACE_LIMIT) {
      throw setting.invalid("expected 4k or more");
    }
    return setting.bytes();
  }

  private static int ringBytes(Setting setting) {
    long typed = setting.bytes();
    int nearest =
        Integer.highestOneBit((int) Math.max(MIN_RING, Math.min(MAX_RING, typed)) * 4 / 3);
    if (typed != nearest) {
      throw setting.invalid(
          "did you mean " + nearest + "? It takes a power of two from 64 to 256m");
    }
    return nearest;
  }
}
