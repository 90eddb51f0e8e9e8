package dev.shunt.it.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.shunt.it.harness.ConnectionReport;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Containers of one pod: each is pid 1, and they share the network and a 64 MB tmpfs. */
@Tag("heavy")
class PodSoakIT extends Soak {
  private static final int RESTARTS = size(1, 10);
  private static final int MORE_THAN_FIT = 150;
  private static final long TMPFS_BYTES = 64 << 20;

  @Test
  void containersPairOutliveEachOtherAndLeaveRoom() throws Exception {
    try (Tmpfs tmpfs = new Tmpfs(sandbox.shmDir(), Long.toString(TMPFS_BYTES))) {
      Peer server = container(tmpfs, Style.SELECTOR);
      for (int restart = 0; restart < RESTARTS; restart++) {
        Peer doomed = container(tmpfs, Style.BLOCKING);
        doomed.dial(server, 2, LARGE);
        doomed.talk(ROUNDS);
        doomed.begin("talk", Integer.MAX_VALUE);
        doomed.jvm.kill();
        server.ask("await-open", 0);
      }

      Peer client = container(tmpfs, Style.SELECTOR);
      List<Integer> first = client.dial(server, 2, LARGE);
      client.talk(ROUNDS);
      assertThat(files(tmpfs.root, "")).as("files of the living").hasSize(2);
      client.dial(server, MORE_THAN_FIT, SMALL);
      client.talk(Peer.ROUNDS_TO_PAIR);
      assertThat(tmpfs.freeBytes()).as("room left for others").isGreaterThan(TMPFS_BYTES * 2 / 5);
      client.hangUpOn(server);

      List<ConnectionReport> reports = client.exit();
      assertEachOnRing(from(first, reports));
      assertThat(reports).extracting(ConnectionReport::reason).contains("no-room");
      assertEachOnRing(server.exit().subList(0, 2 * RESTARTS));
      assertThat(tmpfs.freeBytes()).isEqualTo(TMPFS_BYTES);
      assertThat(files(tmpfs.root, "")).isEmpty();
    }
  }

  private Peer container(Tmpfs tmpfs, Style style) throws Exception {
    List<String> wrapper = new ArrayList<>(tmpfs.enter());
    wrapper.addAll(List.of("unshare", "--pid", "--mount-proc", "--kill-child"));
    List<String> trial = new ArrayList<>(wrapper);
    trial.add("true");
    assumeTrue(
        new ProcessBuilder(trial).start().waitFor() == 0,
        "cannot make a PID namespace with a /proc of its own");
    Peer peer = start(command(style, EAGER).under(wrapper));
    assertThat(peer.number("pid")).isEqualTo(1);
    return peer;
  }
}
