package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Namespace;
import dev.shunt.it.program.LookAlikes;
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

  private void redirect() throws Exception {
    try {
      namespace.run(
          "PATH=$PATH:/usr/sbin nft 'table ip t { chain c { type nat hook output priority -100; tcp dport 80 redirect to :8080; }; }'");
    } catch (AssertionError refused) {
      abort("cannot redirect a port, which takes nftables: " + refused.getMessage());
    }
  }

  private void assertBytesReachTheirOwnPeer(Object... dialled) throws Exception {
    Jvm jvm =
        sandbox.java(LookAlikes.class, dialled).adapter(REPORTING).under(namespace.enter()).run();

    assertThat(jvm.stdout()).containsExactly("first read 0", "second read 5");
    assertThat(jvm.connections())
        .extracting(ConnectionReport::reason)
        .contains("ambiguous-address");
  }
}
