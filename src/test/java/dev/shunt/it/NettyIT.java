package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord.Phase;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Records;
import dev.shunt.it.netty.EpollCorners;
import dev.shunt.it.netty.NettyEcho;
import dev.shunt.it.netty.OtherUses;
import dev.shunt.it.netty.TwoCopies;
import dev.shunt.it.program.Takeover;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.uring.IoUring;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Netty from Maven Central, above all on its epoll transport. */
class NettyIT extends Explaining {
  private static final String QUICK_JIT = "-XX:TieredStopAtLevel=1";

  @BeforeAll
  static void needsEpoll() {
    assumeTrue(Epoll.isAvailable(), "Netty's epoll transport does not load here");
  }

  @ParameterizedTest
  @CsvSource({
    "4.2, nio, nio",
    "4.2, epoll, epoll",
    "4.1, epoll, epoll",
    "4.2, nio, epoll",
    "4.1, epoll, nio"
  })
  void anEchoUsesTheRing(String copy, String server, String client) throws Exception {
    Jvm jvm =
        sandbox
            .java(NettyEcho.class, server, client, 1_000_000)
            .netty(copy)
            .adapter(REPORTING)
            .run();

    assertThat(jvm.stdout()).endsWith("echoed 200");
    assertThat(jvm.warnings()).isEmpty();
    assertOnRing(jvm);
  }

  @ParameterizedTest
  @ValueSource(strings = {"4.1", "4.2"})
  void cornersAreAsWithoutAnAgent(String copy) throws Exception {
    Object[] onRing = {"tasks", "smallArray", "file", "splice", "wildcard", "takeover"};
    Object[] onTcp = {"endWithoutReading", "errors", "closedUnderTheLoop"};
    String options = "pair=always,backoff=false,spin=2ms,contact=60s,log=info";

    Jvm ring = corners(copy, onRing).adapter(options).run();
    assertThat(ring.stdout()).isEqualTo(corners(copy, onRing).run().stdout());
    assertThat(ring.stderr()).noneMatch(line -> line.contains("Missed eventfd"));
    assertThat(ring.connections()).hasSize(28).allMatch(report -> report.ringBytes() > 0);
    assertThat(corners(copy, onTcp).adapter(options).run().stdout())
        .isEqualTo(corners(copy, onTcp).run().stdout());
  }

  @Test
  void theWildcardPairsOnAnIpv6SocketToo() throws Exception {
    assumeTrue(
        NetworkInterface.getByInetAddress(InetAddress.getAllByName("::1")[0]) != null, "no IPv6");
    JvmCommand wildcard = sandbox.java(EpollCorners.class, "wildcardOnIpv6").netty("4.2");

    assertOnRing(wildcard.flags(QUICK_JIT).adapter(REPORTING).run());
  }

  @Test
  void eventsThatNobodyAnswersComeOnlyOnce() throws Exception {
    assertThat(corners("4.1", "shutButOpen").adapter("").run().stdout())
        .containsExactly("shutButOpen: at rest");
  }

  @ParameterizedTest
  @ValueSource(strings = {"4.1", "4.2"})
  void legalFaultsStayLegal(String copy) throws Exception {
    survivesLegalFaults(copy, 1);
    survivesLegalFaults(copy, 2);
    Jvm jvm =
        corners(copy, "endWithoutReading", "file", "splice")
            .dummy("print=false,faults=legal+empty-read:rate=1")
            .run();
    assertThat(jvm.stdout()).hasSize(3);
  }

  @Tag("heavy")
  @ParameterizedTest
  @ValueSource(strings = {"4.1", "4.2"})
  void anEchoSurvivesFiftySeeds(String copy) throws Exception {
    for (int seed = 1; seed <= 50; seed++) {
      survivesLegalFaults(copy, seed);
    }
  }

  @Test
  void aHardFaultGivesNettysOwnException() throws Exception {
    Jvm jvm =
        echo("4.1").dummy("print=false,faults=reset:connection=d1:direction=in:after=1k").start();

    assertThat(jvm.awaitExit()).isEqualTo(1);
    assertThat(jvm.stderr())
        .anyMatch(line -> line.matches("Caused by: .*NativeIoException.*Connection reset by peer"));
  }

  @Test
  void tracesOfBothAgentsAgreeAndShowSplitGathers() throws Exception {
    echo("4.1").dummy("trace=plain").run();
    echo("4.2").adapter(EAGER + ",trace=ring,split=true").run();

    sandbox.shunt("diff", "--require-ring", "plain", "ring").run();
    assertThat(Records.of(sandbox.workDir().resolve("plain")).of(RecordType.GATHER, Phase.RETURN))
        .hasSizeGreaterThanOrEqualTo(200);
    assertThat(Records.of(sandbox.workDir().resolve("ring")).of(RecordType.PIECE))
        .hasSizeGreaterThanOrEqualTo(400);
    sandbox.shunt("explain", "ring").run();
  }

  @Test
  void explainFindsBytesThatNoLoopAsksFor() throws Exception {
    Recording run = new Recording();
    run.start(sandbox.java(OtherUses.class, "never-read").netty("4.1").dummy(run.options("app")));

    run.assertHang("unwatched-socket", ".*not watching.*100 bytes.*");
  }

  @Test
  void shakeInjectsFaultsAndFindsNothing() throws Exception {
    String classPath = JvmCommand.testClasses() + ":" + JvmCommand.nettyFolder("4.1") + "/*";
    Jvm shake =
        sandbox
            .shunt(
                "shake",
                "--json",
                "--runs",
                1,
                "--",
                Jdk.tool("java"),
                QUICK_JIT,
                "-cp",
                classPath,
                NettyEcho.class.getName(),
                "epoll",
                "epoll",
                300)
            .run();

    assertThat(Shaking.answer(shake).runs()).anyMatch(run -> run.injected() > 0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAttachTracesRunningLoops(boolean underAdapter) throws Exception {
    JvmCommand command = sandbox.java(NettyEcho.class, "epoll", "epoll", 300, "twice").netty("4.1");
    Jvm target =
        (underAdapter
                ? command.adapter("pair=always,backoff=false,spin=50ms,contact=60s")
                : command)
            .start();
    target.awaitLine("echoed ");
    if (underAdapter) {
      assertThat(sandbox.shunt("stat", "--shm-dir", sandbox.shmDir()).run().stdout())
          .filteredOn(line -> line.endsWith(" ring"))
          .hasSize(2);
    }

    sandbox.shunt("attach", target.pid(), "--set", "trace=late").run();
    target.send("");
    target.awaitSuccess();

    Records trace = Records.of(sandbox.workDir().resolve("late"));
    assertThat(trace.of(RecordType.GATHER, Phase.RETURN)).hasSize(200);
    assertThat(trace.of(RecordType.INTEREST)).hasSizeGreaterThanOrEqualTo(3);
    assertThat(trace.of(RecordType.BLOCKED))
        .filteredOn(note -> note.text().equals("select"))
        .hasSize(2);
  }

  /** Netty 4.1 registered them as edge-triggered, where a read that stops short would hang. */
  @ParameterizedTest
  @ValueSource(strings = {"empty-read:rate=1", "legal"})
  void legalFaultsDoNotHangConnectionsThatAreOlderThanTheAgent(String faults) throws Exception {
    Jvm target = sandbox.java(NettyEcho.class, "epoll", "epoll", 300, "twice").netty("4.1").start();
    target.awaitLine("echoed ");

    sandbox.shunt("attach", target.pid(), "--set", "faults=" + faults).run();
    target.send("");

    assertThat(target.awaitSuccess().stdout()).endsWith("again 200");
    assertThat(target.warnings()).isEmpty();
  }

  @Test
  void twoCopiesPairAndOneCanBeUnloaded() throws Exception {
    Path other = JvmCommand.nettyFolder("4.1");
    Jvm jvm = sandbox.java(TwoCopies.class, other).netty("4.2").adapter(REPORTING).run();

    assertThat(jvm.stdout()).containsExactly("echoed 200", "collected");
    assertOnRing(jvm);
  }

  @Test
  void skippedPortsAreLeftAlone() throws Exception {
    Jvm jvm = echo("4.1").adapter(REPORTING + ",ports=1").run();

    assertThat(jvm.stdout()).endsWith("echoed 200");
    assertThat(jvm.connections()).isEmpty();
  }

  @Test
  void aCopyThatDoesNotMatchWorksAndIsNamedOnceAndInStat() throws Exception {
    Jvm jvm =
        sandbox
            .java(NettyEcho.class, "epoll", "epoll", 100_000, "twice")
            .netty("old")
            .adapter(REPORTING + ",name=\u001b[2J")
            .start();
    jvm.awaitLine("echoed ");
    while (jvm.isAlive() && jvm.warnings().isEmpty()) {
      Thread.sleep(10);
    }

    assertThat(
            String.join("\n", sandbox.shunt("stat", "--shm-dir", sandbox.shmDir()).run().stdout()))
        .contains("\\u001b[2J", "native transport", "nio=true")
        .doesNotContain("\u001b");
    jvm.send("");
    assertThat(jvm.awaitSuccess().connections()).isEmpty();
    assertThat(jvm.warnings()).singleElement().asString().contains("does not match", "nio=true");
  }

  @Test
  void ioUringWorksAndIsNamedOnce() throws Exception {
    assumeTrue(IoUring.isAvailable(), "this kernel has no io_uring");
    Jvm jvm = sandbox.java(OtherUses.class, "io_uring").netty("4.2").adapter(REPORTING).run();

    assertThat(jvm.stdout()).containsExactly("echoed 200");
    assertThat(jvm.connections()).isEmpty();
    assertThat(jvm.warnings()).singleElement().asString().contains("io_uring", "nio=true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"old", "4.1", "4.2"})
  void unixSocketsAloneGetNoWarning(String copy) throws Exception {
    Jvm jvm = sandbox.java(OtherUses.class, "unix").netty(copy).adapter(REPORTING).run();

    assertThat(jvm.stdout()).containsExactly("echoed 200");
    assertThat(jvm.stderr()).noneMatch(line -> line.startsWith("shunt"));
  }

  @Test
  void theNioOptionMovesNettyOffEpollUnlessTheUserForbidsIt() throws Exception {
    Jvm moved = best().adapter(REPORTING + ",nio=true").run();
    Jvm kept =
        best().flags("-Dio.netty.transport.noNative=false").adapter(REPORTING + ",nio=true").run();

    assertThat(moved.stdout()).startsWith("NioServerSocketChannel NioSocketChannel");
    assertThat(kept.stdout()).startsWith("EpollServerSocketChannel EpollSocketChannel");
    for (Jvm jvm : List.of(moved, kept)) {
      assertOnRing(jvm);
      assertThat(jvm.warnings()).isEmpty();
    }
  }

  @Test
  void theNioOptionExplainsWhatItBreaks() throws Exception {
    for (JvmCommand program :
        List.of(echo("4.1"), sandbox.java(OtherUses.class, "unix").netty("4.2"))) {
      Jvm jvm = program.adapter("nio=true").start();

      assertThat(jvm.awaitExit()).isEqualTo(1);
      assertThat(jvm.warnings()).singleElement().asString().contains("remove nio=true");
    }
  }

  /** Odd seeds run on TCP under the dummy, and even ones on the ring. */
  private void survivesLegalFaults(String copy, int seed) throws Exception {
    String faults = "faults=legal,seed=" + seed;
    boolean onRing = seed % 2 == 0;
    Jvm jvm =
        (onRing
                ? echo(copy).adapter(REPORTING + "," + faults)
                : echo(copy).dummy("print=false," + faults))
            .run();

    assertThat(jvm.stdout()).endsWith("echoed 200");
    assertThat(jvm.warnings()).as("a fault has fired").isEmpty();
    if (onRing) {
      assertOnRing(jvm);
    }
  }

  private JvmCommand echo(String copy) {
    return sandbox.java(NettyEcho.class, "epoll", "epoll", 20_000).netty(copy).flags(QUICK_JIT);
  }

  private JvmCommand best() {
    return sandbox.java(NettyEcho.class, "best", "best", 1000).netty("4.2");
  }

  private JvmCommand corners(String copy, Object... names) {
    return sandbox
        .java(EpollCorners.class, names)
        .netty(copy)
        .flags(Takeover.OPENS)
        .flags(QUICK_JIT, "-Djava.net.preferIPv4Stack=true");
  }
}
