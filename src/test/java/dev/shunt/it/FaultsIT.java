package dev.shunt.it;

import static dev.shunt.core.format.TraceRecord.Phase.RETURN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jdk;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Records;
import dev.shunt.it.netty.NettyEcho;
import dev.shunt.it.program.InterruptedReader;
import dev.shunt.it.program.Stalled;
import dev.shunt.it.program.Victim;
import dev.shunt.it.program.VirtualWriter;
import dev.shunt.it.program.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Injected faults on real sockets, through every API. */
class FaultsIT extends Forking {
  private static final String CLIENTS_ONLY =
      "KIND:connection=d1KEYS+KIND:connection=d2KEYS+KIND:connection=d3KEYS+KIND:connection=d4KEYS";

  @ParameterizedTest
  @CsvSource({"reset,java.net.SocketException: Connection reset", "eof,"})
  void anInjectedEndingLooksLikeTheRealOne(String kind, String peerSees) throws Exception {
    List<String> real = clientLines(sandbox.java(Victim.class, kind, "real").run());
    String faults = ",faults=" + onClients(kind, ":direction=in:after=" + Victim.OFFSET);

    Jvm onTcp =
        sandbox
            .java(Victim.class, kind, "injected")
            .agent(Jars.dummy(), "print=false" + faults)
            .run();
    Jvm onRing = sandbox.java(Victim.class, kind, "injected").adapter(REPORTING + faults).run();

    assertThat(real).hasSize(4).allMatch(line -> line.contains(" 7 bytes, then "));
    assertThat(onRing.connections()).filteredOn(report -> report.receivedRing() > 0).hasSize(6);
    for (Jvm injected : List.of(onTcp, onRing)) {
      assertThat(clientLines(injected)).isEqualTo(real);
      assertThat(injected.warnings()).isEmpty();
      if (peerSees != null) {
        assertThat(injected.stdout())
            .filteredOn(line -> line.equals("peer " + peerSees))
            .hasSize(4);
      }
    }
  }

  @Test
  void aRefusedConnectLooksLikeTheRealOne() throws Exception {
    List<String> real = sandbox.java(Victim.class, "connect", "real").run().stdout();

    assertThat(real).hasSize(4).allMatch(line -> line.contains("ConnectException"));
    assertThat(connectUnder("faults=connect-refused")).isEqualTo(real);
  }

  @ParameterizedTest
  @CsvSource({
    "faults=connect-aborted,java.net.SocketException: Software caused connection abort",
    "faults=connect-timeout:time=30ms,java.net.ConnectException: Connection timed out",
    "faults=connect-now:rate=1,connected",
    "faults=connect-late:rate=1,connected"
  })
  void everyApiMeetsAConnectFaultAlike(String options, String outcome) throws Exception {
    assertThat(connectUnder(options)).hasSize(4).allMatch(line -> line.endsWith(" " + outcome));
  }

  @Test
  void aWriteErrorEndsThePeersStream() throws Exception {
    Jvm jvm = talk().adapter(REPORTING + ",faults=write-error:connection=a1:after=1050").start();

    assertThat(jvm.awaitExit()).isNotZero();
    assertThat(jvm.stderr()).anyMatch(line -> line.contains("Broken pipe"));
    assertThat(jvm.connections())
        .anyMatch(report -> report.sentRing() > 0 && report.sent() == 1050);
  }

  @ParameterizedTest
  @ValueSource(strings = {"print=false", "pair=always"})
  void aStallLeavesEveryWayOut(String options) throws Exception {
    String faults = ",faults=stall:connection=d1:after=4+connect-timeout:connection=d2";

    Jvm jvm =
        sandbox
            .java(Stalled.class)
            .agent(options.startsWith("print") ? Jars.dummy() : Jars.adapter(), options + faults)
            .run();

    assertThat(jvm.stdout())
        .containsExactly(
            "read: 4",
            "available: 0",
            "timed read: SocketTimeoutException",
            "non-blocking read: 0",
            "select: 0",
            "woken select: 0",
            "closed read: AsynchronousCloseException",
            "timed connect: SocketTimeoutException");
  }

  @Test
  void latencyHoldsEveryReplyBack() throws Exception {
    sandbox
        .java(Victim.class, "none", "injected")
        .adapter("trace=t,faults=" + onClients("latency", ":time=5ms"))
        .run();

    for (TraceRecord connect : records().of(RecordType.CONNECT, RETURN)) {
      assertThat(span(connect.subject)).isGreaterThan(Wire.WARM_UP_ROUNDS * 5_000_000L);
    }
    assertThat(faults()).hasSize(4);
  }

  @Test
  void bandwidthCapsTheStream() throws Exception {
    talk().adapter("trace=t,faults=bandwidth:connection=d1:limit=4000:direction=out").run();

    assertThat(span(records().of(RecordType.CONNECT).get(0).subject)).isGreaterThan(450_000_000L);
  }

  @Test
  void legalFaultsChangeNoByteAndShortenNoBlockingWrite() throws Exception {
    Jvm jvm =
        sandbox
            .java(Victim.class, "none", "injected")
            .adapter(REPORTING + ",trace=t,faults=legal:rate=0.5:time=0ms")
            .run();

    assertThat(clientLines(jvm)).hasSize(4).allMatch(line -> line.endsWith(" 50 bytes, then all"));
    assertThat(jvm.connections()).filteredOn(report -> report.receivedRing() > 0).hasSize(6);
    assertThat(faults().map(rule -> rule.substring(0, rule.indexOf(':'))))
        .contains("short-read", "short-write", "zero-write", "empty-read", "delay");
    assertThat(faults().filter(rule -> rule.matches("(short-write|zero-write|empty-read):.*")))
        .as("only the selector's channel and the asynchronous one are non-blocking")
        .allMatch(rule -> rule.matches(".*:connection=d[34]:.*"));
  }

  @Test
  void aVirtualThreadsBlockingWriteFallsShortAsItReallyCan() throws Exception {
    assumeTrue(Jdk.feature() >= 21);
    int flood = 32 << 20;
    String real = sandbox.java(VirtualWriter.class, flood).run().stdout().get(0);

    assertThat(Integer.parseInt(real)).isLessThan(flood);
    assertThat(
            sandbox
                .java(VirtualWriter.class, 100, "both")
                .adapter("faults=short-write:rate=1:max=1")
                .run()
                .stdout())
        .containsExactly("100", "1");
  }

  /** No rule can fire, but every read's bytes are looked at and put back. */
  @ParameterizedTest
  @ValueSource(strings = {"nio", "epoll"})
  void lookingForATextChangesNoByte(String transport) throws Exception {
    Jvm jvm =
        sandbox
            .java(NettyEcho.class, transport, transport, 100_000)
            .libraries("netty-")
            .adapter(REPORTING + ",faults=reset:contains=never sent+short-read")
            .run();

    assertThat(jvm.stdout()).contains("echoed 200");
    assertOnRing(jvm);
  }

  @Test
  void aSeedReplaysAndSoDoesOneTracedFault() throws Exception {
    List<String> first = shortReads("faults=short-read,seed=5");

    assertThat(shortReads("faults=short-read,seed=5")).isEqualTo(first);
    assertThat(shortReads("faults=short-read,seed=6")).isNotEqualTo(first);
    String one = first.stream().filter(rule -> !rule.endsWith("00")).findFirst().orElseThrow();
    assertThat(shortReads("faults=" + one)).containsExactly(one);
  }

  @Test
  void aRuleThatNeverFiredIsReported() throws Exception {
    Jvm jvm = talk().adapter("faults=short-read+reset:port=9+stall:process=other").run();

    assertThat(jvm.warnings())
        .satisfiesExactly(
            line -> assertThat(line).endsWith("'reset:port=9' never fired"),
            line ->
                assertThat(line)
                    .contains("'stall:process=other' never fired, as this process is called"));
  }

  private List<String> shortReads(String options) throws Exception {
    talk().agent(Jars.dummy(), "trace=t," + options).run();
    List<String> rules = faults().sorted().toList();
    assertThat(records().of(RecordType.FAULT))
        .allMatch(fault -> stack(fault.value(Values.FAULT_STACK)).contains("Wire.roundTrips("));
    Files.delete(records().file());
    return rules;
  }

  private String stack(long number) {
    try {
      return records().of(RecordType.STACK).stream()
          .filter(stack -> stack.subject == number)
          .findFirst()
          .orElseThrow()
          .text();
    } catch (IOException unreadable) {
      throw new AssertionError(unreadable);
    }
  }

  /** The time from a socket's first record to its last read. */
  private long span(long socket) throws IOException {
    List<TraceRecord> reads =
        records().of(RecordType.READ, RETURN).stream()
            .filter(record -> record.subject == socket)
            .toList();
    long connected =
        records().of(RecordType.CONNECTED).stream()
            .filter(record -> record.subject == socket)
            .findFirst()
            .orElseThrow()
            .time;
    return reads.get(reads.size() - 1).time - connected;
  }

  private List<String> connectUnder(String options) throws Exception {
    Jvm jvm = sandbox.java(Victim.class, "connect", "injected").adapter(options).run();
    assertThat(jvm.stderr()).isEmpty();
    return jvm.stdout();
  }

  private Stream<String> faults() throws IOException {
    return records().of(RecordType.FAULT).stream().map(TraceRecord::text);
  }

  private Records records() throws IOException {
    return Records.of(sandbox.workDir().resolve("t"));
  }

  private static String onClients(String kind, String keys) {
    return CLIENTS_ONLY.replace("KIND", kind).replace("KEYS", keys);
  }

  private static List<String> clientLines(Jvm jvm) {
    return jvm.stdout().stream().filter(line -> !line.startsWith("peer ")).toList();
  }

  /** A spinning thread would have the processor for most of the two seconds. */
  @ParameterizedTest
  @ValueSource(ints = {0, 60_000})
  void anInterruptedSocketSleepsThroughAStall(int timeoutMillis) throws Exception {
    Jvm jvm =
        sandbox
            .java(InterruptedReader.class, timeoutMillis)
            .dummy("print=false,faults=stall:time=2s")
            .run();

    assertThat(jvm.stdout()).contains("read 7 true");
    assertThat(Integer.parseInt(jvm.awaitLine("cpu "))).isLessThan(500);
  }
}
