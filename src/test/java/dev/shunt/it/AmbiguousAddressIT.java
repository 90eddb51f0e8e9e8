package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Namespace;
import dev.shunt.it.program.Crossing;
import dev.shunt.it.program.KeepAlive;
import dev.shunt.it.program.LookAlikes;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two sockets with mirrored endpoints are not always the two ends of one connection. */
class AmbiguousAddressIT extends Forking {
  @AutoClose private Namespace namespace;

  @BeforeEach
  void isolate() throws Exception {
    namespace = Namespace.create();
  }

  @Test
  void aClientThatNatRenumberedStaysOnTcp() throws Exception {
    redirect();
    assertBytesReachTheirOwnPeer("127.0.0.1", 80, "127.0.0.1", 8080);
  }

  @Test
  void otherPortsStillPairBesideNat() throws Exception {
    redirect();
    assertOnRing(talk().adapter(REPORTING).under(namespace.enter()).run());
  }

  @Test
  void oneLinkLocalAddressOnTwoInterfacesStaysOnTcp() throws Exception {
    namespace.run(
        """
        ip link add left type veth peer name right &&
        for link in left right; do
          ip link set $link up && ip address add fe80::1/64 dev $link nodad || exit
        done
        until [ "$(ip -6 route show table local fe80::1 | wc -l)" = 2 ]; do sleep 0.01; done""");
    assertBytesReachTheirOwnPeer("fe80::1%left", 8080, "fe80::1%right", 8080);
  }

  @Test
  void twoOrdinaryRulesCrossNoAnswers() throws Exception {
    nat(
        "ip daddr 127.0.0.9 tcp dport 80 dnat to 127.0.0.1:8080; tcp dport 8080 redirect to :8081;");
    assertAnswers(List.of("A", "B"), "127.0.0.9:80", "127.0.0.1:8080");
  }

  @Test
  void rulesThatSwapTwoPortsCrossNoAnswers() throws Exception {
    nat("tcp dport 8081 redirect to :8080; tcp dport 8080 redirect to :8081;");
    assertAnswers(List.of("A", "B"), "127.0.0.1:8081", "127.0.0.1:8080");
  }

  @Test
  void aProxyThatKeepsTheClientsEndpointSeesEveryRequest() throws Exception {
    nat("ip saddr != 127.0.0.6 tcp dport 8080 redirect to :15001;");
    namespace.nft(
        "table ip u { chain c { type nat hook postrouting priority 100;"
            + " ip saddr 127.0.0.6 snat to 127.0.0.1; }; }");
    Jvm proxy = inside(Crossing.class, "proxy").start();
    proxy.awaitLine("ready");

    assertAnswers(List.of("A"), "127.0.0.1:8080");

    assertThat(proxy.awaitLine("requests ")).isEqualTo(Integer.toString(Crossing.ROUNDS));
  }

  /** The first connection is left in CLOSE_WAIT, with no socket that mirrors it. */
  @Test
  void shortConnectionsUseTheRingBesideNatAndALeakedSocket() throws Exception {
    redirect();
    namespace.run("echo 1 > /proc/sys/net/ipv4/tcp_fin_timeout");
    String options = "log=info,backoff=false,spin=60s,contact=60s";
    Jvm server = inside(KeepAlive.class, 0, "leak").adapter(options).start();
    Jvm client = inside(KeepAlive.class, server.awaitLine("port "), "leak").adapter(options).run();

    assertThat(client.connections().stream().mapToLong(ConnectionReport::sentRing).sum())
        .isGreaterThan(
            client.connections().stream().mapToLong(ConnectionReport::sent).sum() * 4 / 5);
  }

  private void redirect() throws Exception {
    nat("tcp dport 80 redirect to :8080;");
  }

  private void nat(String rules) throws Exception {
    namespace.nft("table ip t { chain c { type nat hook output priority -100; " + rules + " }; }");
  }

  private JvmCommand inside(Class<?> main, Object... arguments) {
    return sandbox.java(main, arguments).under(namespace.enter());
  }

  private void assertAnswers(List<String> expected, String... dialled) throws Exception {
    Jvm server = inside(Crossing.class, "serve").adapter(REPORTING).start();
    server.awaitLine("ready");
    Object[] arguments = Stream.concat(Stream.of("call"), Stream.of(dialled)).toArray();

    Jvm client = inside(Crossing.class, arguments).adapter(REPORTING).run();

    assertThat(client.stdout()).isEqualTo(expected);
    assertOnTcp(client, "ambiguous-address", "no-answer");
    assertThat(client.connections())
        .extracting(ConnectionReport::reason)
        .contains("ambiguous-address");
  }

  private void assertBytesReachTheirOwnPeer(Object... dialled) throws Exception {
    Jvm jvm = inside(LookAlikes.class, dialled).adapter(REPORTING).run();

    assertThat(jvm.stdout()).containsExactly("first read 0", "second read 5");
    assertThat(jvm.connections())
        .extracting(ConnectionReport::reason)
        .contains("ambiguous-address");
  }
}
