package dev.shunt.it.recipes;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.shunt.junit.Fault;
import dev.shunt.junit.Faults;
import dev.shunt.junit.WithFaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.embedded.ExitHandler;
import org.apache.zookeeper.server.embedded.ZooKeeperServerEmbedded;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two workers share a lock in three embedded ZooKeeper nodes. It needs a network namespace of its
 * own.
 */
@WithFaults
class PartitionRecipe {
  @TempDir Path folder;
  private final List<AutoCloseable> started = new ArrayList<>();

  @Test
  void oneWorkerAtATime(Faults faults) throws Exception {
    for (int id : List.of(1, 2, 3)) {
      Faults.node("zk" + id, () -> startZooKeeper(id));
    }
    Worker first = workerOn(1);
    await(first::holdsLock);
    Worker second = workerOn(2);
    try (Fault cut = faults.partition("zk1", "zk2|zk3")) {
      await(second::holdsLock);
      assertFalse(first.holdsLock());
    }
    await(workerOn(1)::seesLock);
  }

  @AfterEach
  void stop() throws Exception {
    Collections.reverse(started);
    for (AutoCloseable each : started) {
      each.close();
    }
  }

  private ZooKeeperServerEmbedded startZooKeeper(int id) throws Exception {
    Path home = Files.createDirectories(folder.resolve("zk" + id + "/data")).getParent();
    Files.writeString(home.resolve("data/myid"), "" + id);
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "tickTime",
            "200",
            "initLimit",
            "50",
            "syncLimit",
            "10",
            "forceSync",
            "no",
            "admin.enableServer",
            "false"));
    for (int peer = 1; peer <= 3; peer++) {
      settings.put(
          "server." + peer, "127.0.0.1:288%d:388%d;127.0.0.1:218%d".formatted(peer, peer, peer));
    }
    ZooKeeperServerEmbedded node =
        ZooKeeperServerEmbedded.builder()
            .baseDir(home)
            .configuration(settings)
            .exitHandler(ExitHandler.LOG_ONLY)
            .build();
    node.start();
    started.add(node);
    return node;
  }

  private Worker workerOn(int id) throws IOException {
    Worker worker = new Worker("127.0.0.1:218" + id);
    started.add(worker);
    return worker;
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    for (long start = System.nanoTime(); !condition.call(); Thread.sleep(50)) {
      assertTrue(System.nanoTime() - start < 60e9, "it never came");
    }
  }

  private static final class Worker implements AutoCloseable {
    private final String node;
    private ZooKeeper session;
    private boolean held;

    Worker(String node) throws IOException {
      this.node = node;
      session = new ZooKeeper(node, 4000, event -> {});
    }

    /** The bug goes on believing what it last knew, while it cannot reach the ensemble. */
    boolean holdsLock() throws IOException, InterruptedException {
      try {
        if (owner() == 0) {
          session.create("/lock", new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
        }
        held = owner() == session.getSessionId();
      } catch (KeeperException unreachable) {
        held &= Planted.BUG;
      }
      return held;
    }

    boolean seesLock() throws IOException, InterruptedException {
      try {
        return owner() != 0;
      } catch (KeeperException unreachable) {
        return false;
      }
    }

    private long owner() throws KeeperException, IOException, InterruptedException {
      if (!session.getState().isAlive()) {
        session = new ZooKeeper(node, 4000, event -> {});
      }
      // A write, which only a majority can answer.
      session.setData("/", new byte[0], -1);
      Stat lock = session.exists("/lock", false);
      return lock == null ? 0 : lock.getEphemeralOwner();
    }

    @Override
    public void close() throws InterruptedException {
      session.close();
    }
  }
}
