package dev.shunt.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Namespace;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A ring of four ranks that share {@code shm-dir}: 0 and 1 in one network namespace, 2 and 3 in
 * another. The connections from 0 to 1 and from 2 to 3 have the same two loopback endpoints.
 */
class NamespacesIT extends Jobs {
  @AutoClose private Namespace left;
  @AutoClose private Namespace right;

  @BeforeEach
  void link() throws Exception {
    left = Namespace.create();
    right = left.createSibling();
    left.run("ip link add link0 type veth peer name link0 netns " + right.pid());
    left.run("ip address add 192.0.2.1/24 dev link0 && ip link set link0 up");
    right.run("ip address add 192.0.2.2/24 dev link0 && ip link set link0 up");
  }

  @Test
  void pairsWithinUseTheRingAndPairsAcrossUseTcp() throws Exception {
    List<Jvm> ranks = runRing("always", "always", "always", "always");

    for (int rank = 0; rank < 4; rank++) {
      Jvm jvm = ranks.get(rank);
      List<ConnectionReport> used = carriersOfTheToken(jvm);
      boolean sendsWithin = rank % 2 == 0;
      assertThat(used.get(sendsWithin ? 0 : 1).ringBytes()).as("%s", jvm).isPositive();
      assertThat(used.get(sendsWithin ? 1 : 0).ringBytes()).as("%s", jvm).isZero();
      assertThat(used.get(sendsWithin ? 1 : 0).reason()).isEqualTo("remote-peer");
    }
  }

  /** Ranks 0 and 3 each wait for a partner, and look like the two ends of one connection. */
  @Test
  void anOfferIsNeverTakenFromTheOtherNamespace() throws Exception {
    for (Jvm rank : runRing("always", "never", "never", "always")) {
      assertThat(carriersOfTheToken(rank))
          .as("%s", rank)
          .allMatch(report -> report.ringBytes() == 0 && !report.paired());
    }
  }

  private List<Jvm> runRing(String... pair) throws Exception {

    // Ranks 0 and 2 listen on the only port there is. Of the next two, bind and connect get one
    // each.
    usePorts("40000 40000");
    Jvm zero = start(0, pair[0]);
    Jvm two = start(2, pair[2]);
    awaitAddresses(0, zero);
    awaitAddresses(2, two);
    usePorts("40002 40003");
    List<Jvm> ranks = List.of(zero, start(1, pair[1]), two, start(3, pair[3]));
    for (Jvm rank : ranks) {
      assertThat(rank.awaitSuccess().warnings()).isEmpty();
    }

    assertThat(zero.stdout()).containsExactly("ring: 200 laps of 4 ranks, all correct");
    ConnectionReport one = carriersOfTheToken(zero).get(0);
    ConnectionReport other = carriersOfTheToken(two).get(0);
    assertThat(List.of(one.localPort(), one.peerPort()))
        .containsExactly(other.localPort(), other.peerPort());
    return ranks;
  }

  private void usePorts(String range) throws Exception {
    for (Namespace namespace : List.of(left, right)) {
      namespace.run("echo " + range + " >/proc/sys/net/ipv4/ip_local_port_range");
    }
  }

  private Jvm start(int rank, String pair) throws Exception {
    return examples(
            "--job-dir job --listen 127.0.0.1 --listen 192.0.2."
                + (1 + rank / 2)
                + " --iterations 200 ring")
        .env("PMI_RANK", Integer.toString(rank))
        .env("PMI_SIZE", "4")
        .adapter(ON_RING + ",pair=" + pair)
        .under((rank < 2 ? left : right).enter())
        .start();
  }

  /** The outgoing one, then the incoming. The others are calls that reached the wrong rank. */
  private static List<ConnectionReport> carriersOfTheToken(Jvm rank) {
    List<ConnectionReport> carriers = new ArrayList<>();
    rank.connections().stream().filter(report -> report.sent() > 1000).forEach(carriers::add);
    rank.connections().stream().filter(report -> report.received() > 1000).forEach(carriers::add);
    assertThat(carriers).as("%s", rank).hasSize(2);
    return carriers;
  }
}
