package dev.shunt.core.options;

import dev.shunt.core.Log;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The agents' options, all checked at once. {@code docs/options.md} describes each. */
public final class Options {
  /** When to look for the peer's agent. */
  public enum Pair {
    BUSY,
    ALWAYS,
    NEVER
  }

  public static final int MIN_RING = 64;
  public static final int MAX_RING = 256 << 20;

  private static final int MAX_CONNECT_RETRIES = 1000;
  private static final int MIN_TRACE_LIMIT = 4096;

  public static final List<String> KEYS =
      List.of(
          "enabled",
          "trace",
          "payload",
          "trace-limit",
          "print",
          "split",
          "connect-retries",
          "faults",
          "seed",
          "processes",
          "nio",
          "name",
          "ports",
          "skip-ports",
          "log",
          "log-file",
          "pair",
          "spin",
          "backoff",
          "ring",
          "memory",
          "shm-dir");

  /** False if {@code enabled} or {@code processes} rules this JVM out. */
  public final boolean active;

  public final boolean nio;
  public final String name;
  public final @Nullable String traceDir;
  public final long payloadBytes;
  public final long traceLimitBytes;

  /** Null if it is left to the agent. */
  public final @Nullable Boolean print;

  public final boolean split;
  public final int connectRetries;
  public final List<FaultRule> faults;
  public final long seed;
  public final Log.Level log;
  public final @Nullable String logFile;
  public final Pair pair;
  public final long spinNanos;
  public final boolean backoff;
  public final int ringBytes;

  /**
   * The ring of a connection with large calls. It outgrows a core's cache, which makes it faster.
   */
  public final int bulkRingBytes;

  public final long memoryBytes;
  public final String shmDir;

  private final @Nullable PortSet ports;
  private final @Nullable PortSet skipPorts;

  /**
   * @param argument the text after the jar's name
   * @throws OptionException for an unknown key or a bad value
   */
  public Options(String argument, Properties properties, Map<String, String> variables) {
    Settings settings = new Settings(KEYS, argument, properties, variables);
    name = settings.get("name", ProcessName.of(properties, variables)).text();
    boolean selected = ProcessName.matches(settings.get("processes", "*").text(), name);
    active = settings.get("enabled", "true").bool() && selected;
    nio = settings.get("nio", "false").bool();
    ports = portSet(settings.find("ports"));
    skipPorts = portSet(settings.find("skip-ports"));
    traceDir = text(settings.find("trace"));
    Setting payload = settings.get("payload", "1m");
    payloadBytes = payload.text().equalsIgnoreCase("all") ? Long.MAX_VALUE : payload.bytes();
    traceLimitBytes = traceLimitBytes(settings.get("trace-limit", "1g"));
    Setting printing = settings.find("print");
    print = printing == null ? null : printing.bool();
    split = settings.get("split", "false").bool();
    connectRetries = (int) settings.get("connect-retries", "0").integer(0, MAX_CONNECT_RETRIES);
    Setting rules = settings.find("faults");
    faults = rules == null ? List.of() : FaultRules.parse(rules);
    seed = settings.get("seed", "0").integer(Long.MIN_VALUE, Long.MAX_VALUE);
    log = settings.get("log", "warn").choice(Log.Level.values());
    logFile = text(settings.find("log-file"));
    pair = settings.get("pair", "busy").choice(Pair.values());
    spinNanos = settings.get("spin", "100us").nanos();
    backoff = settings.get("backoff", "true").bool();
    ringBytes = ringBytes(settings.get("ring", "256k"));
    bulkRingBytes = ringBytes(settings.get("ring", "4m"));
    memoryBytes = settings.get("memory", "256m").bytes();
    shmDir = settings.get("shm-dir", "/dev/shm").text();
  }

  /** Whether a connection between these ports is handled. An unknown port is 0. */
  public boolean handles(int localPort, int peerPort) {
    return (ports == null || ports.containsEither(localPort, peerPort))
        && (skipPorts == null || !skipPorts.containsEither(localPort, peerPort));
  }

  private static @Nullable PortSet portSet(@Nullable Setting setting) {
    return setting == null ? null : new PortSet(setting);
  }

  private static @Nullable String text(@Nullable Setting setting) {
    return setting == null ? null : setting.text();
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
