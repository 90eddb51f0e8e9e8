package dev.shunt.bench;

import static java.util.Objects.requireNonNullElse;

import dev.shunt.bench.work.Figure;
import dev.shunt.bench.work.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A thing to measure, as an entry of a workloads.json declares it. The first four are required.
 *
 * @param program a Conversation, or the main class of a rank or of the start-up workload
 * @param figure what variants are compared by
 * @param size the default message size, or 0 if there is none to choose
 * @param warmupSeconds long enough for the JIT to finish while both ends keep two cores busy
 * @param leastSeconds measured by default, if the usual time is too short for a steady figure
 * @param patienceSeconds how long a JVM may take to start, or overrun its plan, if not 30 seconds
 * @param ranks how many ranks run it, or 0 if it is not an MPI-style job
 * @param count how many threads or idle connections, where the program has them
 * @param peers the variants with another transport that it can run on
 * @param cores how many CPUs all its processes are pinned to, or 0 for no pinning
 * @param quotaPercent how much of one CPU all its processes may use together, or 0 for no quota
 * @param neighbourThreads how many threads of another process compute meanwhile
 * @param natRule whether it runs in a network namespace that has a NAT rule
 * @param plainServer whether its server is no JVM, so that it has no agent and its start is not
 *     timed
 * @param refusesRoot whether that server runs as nobody when root starts it
 * @param nativeClient whether its client is no JVM, so that a Unix socket takes the adapter's place
 * @param turnMillis unless 0, the variants of a round all warm up, and then take turns this long
 * @param operations unless 0, it is a whole job with this much work in its short size
 */
record Workload(
    String name,
    String description,
    String program,
    Figure figure,
    int size,
    int warmupSeconds,
    int leastSeconds,
    int patienceSeconds,
    @Nullable List<String> jvmFlags,
    @Nullable Map<String, String> agentOptions,
    int ranks,
    int count,
    @Nullable List<Variant> peers,
    int cores,
    int quotaPercent,
    int neighbourThreads,
    boolean natRule,
    boolean plainServer,
    boolean refusesRoot,
    boolean nativeClient,
    int turnMillis,
    int operations) {

  boolean isWholeJob() {
    return operations > 0;
  }

  Variant inPlaceOf(Variant asked) {
    return nativeClient && asked == Variant.ADAPTER ? Variant.UDS : asked;
  }

  /** What is compared unless the user has chosen. */
  List<Variant> defaultVariants() {
    return plainServer || nativeClient
        ? Stream.of(Variant.TCP, inPlaceOf(Variant.ADAPTER), Variant.LIBRARY, Variant.OWN_SHM)
            .filter(this::runsOn)
            .toList()
        : Variant.DEFAULTS;
  }

  boolean runsOn(Variant variant) {
    return variant.transport() == Transport.TCP || (peers != null && peers.contains(variant));
  }

  @Override
  public List<String> jvmFlags() {
    return requireNonNullElse(jvmFlags, List.of());
  }

  @Override
  public Map<String, String> agentOptions() {
    return requireNonNullElse(agentOptions, Map.of());
  }

  Duration patience() {
    return Duration.ofSeconds(patienceSeconds == 0 ? 30 : patienceSeconds);
  }

  boolean isStartup() {
    return name.equals("startup");
  }

  boolean isIdle() {
    return name.equals("idle");
  }

  @Override
  public String toString() {
    return name;
  }
}
