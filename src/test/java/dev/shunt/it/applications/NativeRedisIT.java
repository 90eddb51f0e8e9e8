package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Redis under the library: with Java's clients, and while it forks for a snapshot or a replica. */
class NativeRedisIT extends Preloading {
  private static final int WRITES = 6000;
  private static final int WRITES_PER_SNAPSHOT = 1000;

  private static final int WRITES_PER_ACKNOWLEDGEMENT = 20;

  private record Server(Jvm process, int port) {}

  @ParameterizedTest
  @ValueSource(strings = {"jedis", "lettuce"})
  void servesAJvmOverTheRing(String library) throws Exception {
    Server redis = start(true, "alone");

    assertOnRing(request(library, redis.port(), PATIENT_WHEN_BUSY), "client");
    assertOnRing(stop(redis), "redis-server");
  }

  @Test
  void itsSnapshotAndItsReplicaAreTheSameAsOnTcp() throws Exception {
    assertThat(digests(true)).isEqualTo(digests(false));
  }

  /** Of the master, of a replica that joins halfway, and of a server that loads the snapshot. */
  private List<String> digests(boolean preloaded) throws Exception {
    Server master = start(preloaded, "master-" + preloaded);
    Server replica = start(preloaded, "replica-" + preloaded);
    Jvm writer = cli(preloaded, master);
    for (int write = 1; write <= WRITES; write++) {
      writer.send("append key:" + write % 97 + " " + write);
      if (write % WRITES_PER_SNAPSHOT == 0) {
        writer.send("bgsave schedule");
      }
      if (write == WRITES / 3) {
        writer.send("echo joining");
        writer.awaitLine("joining");
        ask(replica, "replicaof", "127.0.0.1", master.port());
        awaitInfo(replica, "master_link_status:up");
        // Nothing pairs while a child has the sockets too.
        awaitInfo(master, "rdb_bgsave_in_progress:0");
      }
      if (write > WRITES / 3 && write % WRITES_PER_ACKNOWLEDGEMENT == 0) {
        writer.send("wait 1 0");
      }
    }
    writer.send("quit");
    writer.awaitSuccess();
    awaitInfo(master, "rdb_bgsave_in_progress:0");
    ask(master, "bgsave");
    awaitInfo(master, "rdb_changes_since_last_save:0");
    List<String> digests = new ArrayList<>(ask(master, "debug", "digest"));
    digests.addAll(ask(replica, "debug", "digest"));
    stop(replica);
    stop(master);
    Server restored = start(preloaded, "master-" + preloaded);
    awaitInfo(restored, "loading:0");
    digests.addAll(ask(restored, "debug", "digest"));
    if (preloaded) {
      assertOnRing(writer, "redis-cli");
      assertThat(replica.process().connections())
          .as("the replica's")
          .anyMatch(report -> report.receivedRing() > 0);
    }
    assertThat(digests)
        .hasSize(3)
        .containsOnly(digests.get(0))
        .noneMatch(digest -> digest.matches("0+"));
    return digests;
  }

  private Server start(boolean preloaded, String folder) throws Exception {
    int port = freePort();
    Jvm process =
        sandbox.program(
            launcher(preloaded),
            Tool.require("redis-server").program(),
            "--bind",
            "127.0.0.1",
            "--port",
            port,
            "--save",
            "",
            "--enable-debug-command",
            "yes",
            "--repl-diskless-sync-delay",
            0,
            "--dir",
            Files.createDirectories(sandbox.workDir().resolve(folder)));
    Server server = new Server(process, port);
    while (cli(false, server, "ping").awaitExit() != 0) {
      assertThat(process.isAlive()).as("%s", process).isTrue();
    }
    return server;
  }

  private Jvm stop(Server server) throws Exception {
    ask(server, "shutdown", "nosave");
    return server.process().awaitSuccess();
  }

  private void awaitInfo(Server server, String line) throws Exception {
    long start = System.nanoTime();
    while (!ask(server, "info").contains(line)) {
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .as(line)
          .isLessThan(Duration.ofMinutes(1));
      Thread.sleep(20);
    }
  }

  private List<String> ask(Server server, Object... words) throws Exception {
    return cli(false, server, words).awaitSuccess().stdout();
  }

  private Jvm cli(boolean preloaded, Server server, Object... words) throws IOException {
    return sandbox.program(launcher(preloaded), "redis-cli", "-p", server.port(), List.of(words));
  }
}
