package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.shunt.it.hardship.Hardships;
import dev.shunt.it.hardship.Links;
import dev.shunt.it.hardship.Outages;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Namespace;
import dev.shunt.it.program.Leaving;
import dev.shunt.it.scenario.Payload;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each hard fault beside the real thing that it stands for, on both front ends. */
class HardFaultsIT extends Forking {
  private static final String JDK = "socket,blocking,selector,asynchronous";
  private static final int LEFT = 30_000;

  @ParameterizedTest
  @ValueSource(strings = {"jdk", "4.1", "4.2"})
  void aConnectionMeetsTheSame(String frontEnd) throws Exception {
    try (Namespace network = firewalled()) {
      List<String> real = hardships(network, frontEnd, "real", "converse").run().stdout();
      Jvm onTcp = hardships(network, frontEnd, "injected", "converse").dummy("print=false").run();
      Jvm onRing = hardships(network, frontEnd, "injected", "converse").adapter(REPORTING).run();

      assertThat(real)
          .anyMatch(
              line ->
                  line.endsWith(
                      "a close: returned; returned; peer got 0 bytes, then silence; peer got 5 bytes, then the end"))
          .noneMatch(line -> line.contains("spun") || line.contains("wrong"));
      assertThat(onTcp.stdout()).containsExactlyElementsOf(real);
      assertThat(onRing.stdout()).containsExactlyElementsOf(real);
      assertThat(onRing.connections())
          .filteredOn(report -> report.receivedRing() > 0)
          .hasSizeGreaterThan(real.size());
    }
  }

  @Test
  @Tag("heavy")
  void anOutageIsTheSameForOpenConnectionsAndNewOnes() throws Exception {
    try (Namespace network = firewalled()) {
      List<String> real = onBothFrontEnds(network, Outages.class, "real").run().stdout();
      Jvm onTcp = onBothFrontEnds(network, Outages.class, "injected").dummy("print=false").run();
      Jvm onRing =
          onBothFrontEnds(network, Outages.class, "injected")
              .adapter(REPORTING.replace("spin=60s", "spin=20ms"))
              .run();

      assertThat(real)
          .contains("blackhole, new selector: blocked; returned")
          .noneMatch(line -> line.contains("spun") || line.contains("wrong"));
      assertThat(onTcp.stdout()).containsExactlyElementsOf(real);
      assertThat(onRing.stdout()).containsExactlyElementsOf(real);
      assertThat(onRing.connections())
          .filteredOn(report -> report.receivedRing() > 0)
          .hasSizeGreaterThan(real.size() / 2);
    }
  }

  @Test
  @Tag("heavy")
  void aSlowOrFlakyLinkIsTheSame() throws Exception {
    try (Namespace network = firewalled()) {
      assumeTrue(
          network
              .run(
                  "PATH=$PATH:/usr/sbin; ip tuntap add probe mode tun && tc qdisc add dev probe root htb; echo $?")
              .equals("0\n"),
          "this kernel has no tunnels or no traffic shaping");
      Jvm injected = onBothFrontEnds(network, Links.class, "injected").dummy("print=false").run();
      Jvm real = onBothFrontEnds(network, Links.class, "real").run();
      System.out.println("real: " + real.stderr() + "\ninjected: " + injected.stderr());

      assertThat(real.stdout())
          .contains("late, the next request: 1")
          .noneMatch(line -> line.contains("false"));
      assertThat(injected.stdout()).containsExactlyElementsOf(real.stdout());
    }
  }

  @ParameterizedTest
  @MethodSource("connectFaults")
  void aConnectMeetsTheSame(String frontEnd, String rule, String message) throws Exception {
    try (Namespace network = firewalled()) {
      List<String> real = hardships(network, frontEnd, "real", rule).run().stdout();
      assumeFalse(
          rule.endsWith("aborted") && real.get(0).endsWith("timed out"),
          "this kernel cannot destroy a socket");

      assertThat(real).isNotEmpty().allMatch(line -> line.endsWith(message));
      // The injected abort is the first call's result. A test can abort only a connect under way.
      assertThat(hardships(network, frontEnd, "injected", rule).adapter("").run().stdout())
          .containsExactlyElementsOf(
              real.stream()
                  .map(
                      line ->
                          rule.endsWith("aborted")
                              ? line.replace("finishConnect", "connect")
                              : line)
                  .toList());
    }
  }

  static Stream<Arguments> connectFaults() {
    return Stream.of("jdk", "4.1", "4.2")
        .flatMap(
            frontEnd ->
                Stream.of(
                    Arguments.of(frontEnd, "connect-refused", "Connection refused"),
                    Arguments.of(frontEnd, "connect-timeout:time=100ms", "Connection timed out"),
                    Arguments.of(frontEnd, "connect-aborted", "Software caused connection abort")));
  }

  /** The kernel would send them after the exit. */
  @ParameterizedTest
  @CsvSource({"stall:time=300ms,close", "stall:time=300ms,exit", "bandwidth:limit=100k,close"})
  void bytesThatAreHeldOutliveTheirWriter(String rule, String how) throws Exception {
    assertThat(leftBehind(rule, how)).isEqualTo(Payload.bytes(LEFT));
  }

  @Test
  void bytesThatWillNeverGoEndInAResetAndNotInAShortStream() {
    assertThatThrownBy(() -> leftBehind("stall:after=10", "close")).hasMessage("Connection reset");
  }

  private byte[] leftBehind(String rule, String how) throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      sandbox
          .java(Leaving.class, listener.getLocalPort(), LEFT, how)
          .dummy("print=false,strict=true,faults=" + rule + ":direction=out")
          .run();
      try (Socket peer = listener.accept()) {
        return peer.getInputStream().readAllBytes();
      }
    }
  }

  private static Namespace firewalled() throws Exception {
    Namespace network = Namespace.create();
    network.nft("list ruleset");
    return network;
  }

  private JvmCommand onBothFrontEnds(Namespace network, Class<?> program, String how) {
    return sandbox
        .java(program, how)
        .under(network.enter())
        .netty("4.2")
        .flags("-Dio.netty.machineId=02:00:00:00:00:01");
  }

  private JvmCommand hardships(Namespace network, String frontEnd, String how, String what) {
    JvmCommand command =
        sandbox
            .java(Hardships.class, how, what, frontEnd.equals("jdk") ? JDK : "epoll")
            .under(network.enter());
    return frontEnd.equals("jdk")
        ? command
        : command.netty(frontEnd).flags("-Dio.netty.machineId=02:00:00:00:00:01");
  }
}
