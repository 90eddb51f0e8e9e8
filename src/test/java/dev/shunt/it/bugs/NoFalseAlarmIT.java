package dev.shunt.it.bugs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Records;
import dev.shunt.it.harness.Sandbox;
import dev.shunt.it.netty.NettyEcho;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Correct programs survive {@code faults=legal}, for as many seeds as {@code -Dit.seeds} says. Odd
 * seeds run on the ring, and even ones on TCP.
 */
@Tag("heavy")
class NoFalseAlarmIT {
  /**
   * Timing decides at which offsets these programs' writes begin, so a seed does not fix how often
   * a kind fires. Each kind that must fire needs dozens of hits on average, and at its default rate
   * {@code full-buffer} has three.
   */
  private static final String FAULTS = "legal+full-buffer:rate=0.25:time=2ms";

  @AutoClose final Sandbox sandbox = new Sandbox();
  private final List<Path> traces = new ArrayList<>();

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("it.seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theExamples(int seed) throws Exception {
    // Every pairing of path and progress mode comes up in four seeds.
    boolean progressThread = seed % 4 >= 2;
    List<Jvm> ranks = new ArrayList<>();
    for (int rank = 0; rank < EveryExample.RANKS; rank++) {
      JvmCommand command = sandbox.java(EveryExample.class, rank, progressThread);
      ranks.add(shaken(command.libraries("examples"), seed).start());
    }

    for (Jvm rank : ranks) {
      assertThat(rank.awaitSuccess().stdout()).endsWith("all done");
    }
    assertShaken("examples", seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void netty(int seed) throws Exception {
    String transport = seed % 4 < 2 ? "nio" : "epoll";
    Jvm jvm =
        shaken(
                sandbox.java(NettyEcho.class, transport, transport, 1_000_000).libraries("netty-"),
                seed)
            .run();

    assertThat(jvm.stdout()).contains("echoed 200");
    assertShaken("netty", seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void jetty(int seed) throws Exception {
    JvmCommand echo = sandbox.java(JettyEcho.class).libraries("jetty-").libraries("slf4j-api-");

    assertThat(shaken(echo, seed).run().stdout()).contains("echoed " + JettyEcho.ROUNDS);
    assertShaken("jetty", seed);
  }

  private JvmCommand shaken(JvmCommand command, int seed) {
    Path trace = sandbox.workDir().resolve("trace" + traces.size());
    traces.add(trace);
    String options = "faults=" + FAULTS + ",seed=" + seed + ",payload=0,trace=" + trace;
    command.flags("-XX:TieredStopAtLevel=1");
    return usesRing(seed)
        ? command.adapter(options + ",pair=always,backoff=false,spin=50ms,contact=60s")
        : command.dummy(options);
  }

  private static boolean usesRing(int seed) {
    return seed % 2 == 1;
  }

  /** A pass means nothing unless faults fired, on the path that was meant. */
  private void assertShaken(String program, int seed) throws IOException {
    Map<String, Integer> fired = new TreeMap<>();
    long ringBytes = 0;
    for (Path trace : traces) {
      Records records = Records.of(trace);
      for (TraceRecord fault : records.of(RecordType.FAULT)) {
        fired.merge(fault.text().substring(0, fault.text().indexOf(':')), 1, Integer::sum);
      }
      for (TraceRecord read : records.of(RecordType.READ, TraceRecord.Phase.RETURN)) {
        ringBytes += read.value(Values.IO_RING_BYTES);
      }
    }
    System.out.println(program + " seed " + seed + ": " + fired + ", ring bytes " + ringBytes);
    assertThat(fired)
        .containsKeys("short-read", "short-write", "zero-write", "empty-read", "full-buffer");
    assertThat(ringBytes > 0).as("bytes crossed the ring").isEqualTo(usesRing(seed));
  }
}
