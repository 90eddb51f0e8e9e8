package dev.shunt.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.shm.status.AgentStatus.Link;
import dev.shunt.core.shm.status.StatusReader;
import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/** A test that is seeded by {@code -Dsoak.seed=N}, and has its full size with {@code soak.full}. */
abstract class Soak {
  /** The spin outlasts a busy machine's time slices, yet lets idle connections sleep. */
  static final String EAGER = "pair=always,backoff=false,spin=20ms,contact=1s";

  /** Enough for a paired connection to use its ring in both directions. */
  static final int ROUNDS = 50;

  static final int SMALL = 200;

  /** More than a ring holds. */
  static final int LARGE = 600_000;

  private static final int LISTING_POLL_MILLIS = 100;
  private static final boolean FULL = Boolean.getBoolean("soak.full");
  private static final long SEED = seed();
  private static final Duration DEADLINE = Duration.ofMinutes(FULL ? 10 : 2);

  @AutoClose final Sandbox sandbox = new Sandbox();

  SplittableRandom random;

  @BeforeEach
  void sow(TestInfo test) {
    String name = test.getTestMethod().orElseThrow().getName() + " " + test.getDisplayName();
    random = new SplittableRandom(SEED + name.hashCode());
    System.out.println("-Dsoak.seed=" + SEED + " " + name);
  }

  static int size(int inShortForm, int inFullForm) {
    return FULL ? inFullForm : inShortForm;
  }

  JvmCommand command(Style style, String options) {
    return sandbox.java(PeerMain.class, style, random.nextLong()).adapter("log=info," + options);
  }

  Peer start(Style style, String options) throws IOException {
    return start(command(style, options));
  }

  static Peer start(JvmCommand command) throws IOException {
    return new Peer(command.start().deadline(DEADLINE));
  }

  /** Every order of magnitude from a microsecond up is as likely as any other. */
  void pauseUpTo(Duration limit) {
    LockSupport.parkNanos(1000 * (long) Math.pow(limit.toNanos() / 1000.0, random.nextDouble()));
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start)).as(what).isLessThan(DEADLINE);
      Thread.sleep(2);
    }
  }

  /** What the peer holds once its spares have expired, and only so many segments are left. */
  Usage usageAt(int segments, Peer peer) throws Exception {
    await("the spares to expire", () -> Usage.of(peer, sandbox).segments() <= segments);
    return Usage.of(peer, sandbox);
  }

  /** Unlike a walk, it bears files that come and go meanwhile. */
  static List<File> files(Path shmDir, String prefix) {
    return Arrays.stream(shmDir.toFile().listFiles(File::isDirectory))
        .flatMap(folder -> Arrays.stream(folder.listFiles()))
        .filter(file -> file.getName().startsWith(prefix))
        .toList();
  }

  List<File> offers() {
    return files(sandbox.shmDir(), "offer-");
  }

  /**
   * Requires {@code shunt stat} to list both ends of a new connection sooner or later, and ends
   * both peers. Returns the client's reports of its earlier connections.
   */
  static List<ConnectionReport> exitOnceListed(Path shmDir, Peer client, Peer server)
      throws Exception {
    client.hangUpOn(server);
    List<Integer> probes = new ArrayList<>();
    await(
        "both agents to list a connection",
        () -> {
          Thread.sleep(LISTING_POLL_MILLIS);
          probes.addAll(client.dial(server, 1, SMALL));
          String end = ":" + probes.get(probes.size() - 1);
          client.talk(1);
          long listings =
              links(shmDir)
                  .filter(link -> link.local().endsWith(end) || link.peer().endsWith(end))
                  .count();
          client.hangUpOn(server);
          return listings == 2;
        });
    server.exit();
    List<ConnectionReport> reports = client.exit();
    return reports.subList(0, reports.size() - probes.size());
  }

  /**
   * Lets the client's connections, whose local ports are given, all talk at once until they have
   * carried more bytes on their rings in both directions.
   */
  static void talkOnRings(Path shmDir, Peer client, List<Integer> ports) throws Exception {
    Set<String> ends = ports.stream().map(port -> ":" + port).collect(Collectors.toSet());
    long sent = sum(shmDir, ends, Link::sentRing);
    long received = sum(shmDir, ends, Link::receivedRing);
    await(
        "the crowd to use its rings",
        () -> {
          client.talk(Peer.ROUNDS_TO_PAIR);
          return sum(shmDir, ends, Link::sentRing) > sent
              && sum(shmDir, ends, Link::receivedRing) > received;
        });
  }

  private static long sum(Path shmDir, Set<String> ends, ToLongFunction<Link> count)
      throws IOException {
    return links(shmDir)
        .filter(link -> ends.contains(link.local().substring(link.local().lastIndexOf(':'))))
        .mapToLong(count)
        .sum();
  }

  private static Stream<Link> links(Path shmDir) throws IOException {
    return StatusReader.readAll(shmDir.toString(), null).stream()
        .flatMap(agent -> agent.connections().stream());
  }

  /** The reports of the connections that have one of these local ports. */
  static List<ConnectionReport> from(List<Integer> ports, List<ConnectionReport> reports) {
    return reports.stream().filter(report -> ports.contains(report.localPort())).toList();
  }

  static void assertEachOnRing(List<ConnectionReport> reports) {
    assertThat(reports)
        .isNotEmpty()
        .allMatch(report -> report.sentRing() > 0 && report.receivedRing() > 0, "on the ring");
  }

  static void assertSomeOnRing(List<ConnectionReport> reports) {
    assertThat(reports.stream().mapToLong(ConnectionReport::sentRing).sum())
        .as("bytes sent on rings")
        .isPositive();
    assertThat(reports.stream().mapToLong(ConnectionReport::receivedRing).sum())
        .as("bytes received on rings")
        .isPositive();
  }

  static void assertAllPaired(List<ConnectionReport> reports, int count) {
    assertThat(reports.size()).as("connections").isEqualTo(count);
    assertThat(reports).filteredOn(report -> !report.paired()).isEmpty();
    assertSomeOnRing(reports);
  }

  static void assertOnTcp(List<ConnectionReport> reports, String... reasons) {
    assertThat(reports).isNotEmpty().allMatch(report -> report.ringBytes() == 0, "on TCP");
    assertThat(reports).extracting(ConnectionReport::reason).isSubsetOf(reasons);
  }

  private static long seed() {
    String given = System.getProperty("soak.seed");
    return given == null ? new SplittableRandom().nextLong(1L << 48) : Long.parseLong(given);
  }
}
