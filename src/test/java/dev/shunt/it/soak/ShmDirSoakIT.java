package dev.shunt.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Whatever happens to {@code shm-dir}, no connection breaks, and pairing resumes afterwards. */
@Tag("heavy")
class ShmDirSoakIT extends Soak {
  private static final int UPHEAVALS = size(50, 1000);
  private static final int MORE_THAN_A_STATUS_PAGE = 40;
  private static final Duration MOMENT = Duration.ofMillis(20);

  private interface Upheaval {
    void happen() throws Exception;
  }

  private Peer server;
  private Peer client;

  @Test
  void fullFromTheStart() throws Exception {
    try (Tmpfs tmpfs = startOnTmpfs()) {
      tmpfs.fill();
      List<Integer> crowdedOut = converse(2);
      tmpfs.empty();
      List<Integer> later = converse(2);

      List<ConnectionReport> reports = exitOnceListed(tmpfs.root, client, server);
      assertOnTcp(from(crowdedOut, reports), "no-room");
      assertEachOnRing(from(later, reports));
      assertThat(files(tmpfs.root, "")).isEmpty();
    }
  }

  @Test
  void fillsUnderAnOfferARingAndTheStatusFile() throws Exception {
    try (Tmpfs tmpfs = startOnTmpfs()) {
      List<Integer> onRing = new ArrayList<>(client.dial(server, 1, LARGE));
      client.talk(Peer.ROUNDS_TO_PAIR);
      server.ask("hold");
      List<Integer> crowdedOut = new ArrayList<>(client.dial(server, 1, SMALL));
      client.begin("talk", 1);
      await("an offer", () -> !files(tmpfs.root, "offer-").isEmpty());
      tmpfs.fill();
      server.ask("admit");
      assertThat(Peer.ports(client.reply())).isEmpty();
      client.talk(Peer.ROUNDS_TO_PAIR);
      tmpfs.fill();
      crowdedOut.addAll(converse(MORE_THAN_A_STATUS_PAGE));
      tmpfs.empty();
      List<Integer> later = converse(2);

      List<ConnectionReport> reports = exitOnceListed(tmpfs.root, client, server);
      assertOnTcp(from(crowdedOut, reports), "no-room");
      onRing.addAll(later);
      assertEachOnRing(from(onRing, reports));
      assertThat(files(tmpfs.root, "")).isEmpty();
    }
  }

  @Test
  void fillsAtRandomMoments() throws Exception {
    try (Tmpfs tmpfs = startOnTmpfs()) {
      endure(
          tmpfs.root,
          () -> {
            tmpfs.fill();
            pauseUpTo(MOMENT);
            tmpfs.empty();
          });
      assertThat(files(tmpfs.root, "")).isEmpty();
    }
  }

  @Test
  void isDeletedAtRandomMoments() throws Exception {
    Path shmDir = Files.createDirectory(sandbox.shmDir().resolve("doomed"));
    server = start(Style.SELECTOR, EAGER + ",shm-dir=" + shmDir);
    client = start(Style.BLOCKING, EAGER + ",shm-dir=" + shmDir);
    endure(
        shmDir,
        () -> {
          deleteWhatCanBe(shmDir.toFile());
          pauseUpTo(MOMENT);
          Files.createDirectories(shmDir);
        });
    assertThat(sandbox.shmFiles()).isEmpty();
  }

  /** Repeats the upheaval while one connection streams and others pair. */
  private void endure(Path shmDir, Upheaval upheaval) throws Exception {
    List<Integer> onRing = new ArrayList<>(client.dial(server, 1, LARGE));
    client.talk(ROUNDS);
    for (int i = 0; i < UPHEAVALS; i++) {
      client.startLane(server, 5, Peer.ROUNDS_TO_PAIR, SMALL);
      client.begin("talk", 5);
      pauseUpTo(MOMENT);
      upheaval.happen();
      assertThat(Peer.ports(client.reply())).isEmpty();
      client.awaitUnbrokenLanes();
    }
    upheaval.happen();
    onRing.addAll(converse(2));

    // A lane may have used a port before a lasting connection did, so take those that closed last.
    List<ConnectionReport> reports = exitOnceListed(shmDir, client, server);
    assertEachOnRing(reports.subList(reports.size() - onRing.size(), reports.size()));
  }

  private Tmpfs startOnTmpfs() throws Exception {
    Tmpfs tmpfs = new Tmpfs(sandbox.shmDir(), "8m");
    server = start(command(Style.SELECTOR, EAGER).under(tmpfs.enter()));
    client = start(command(Style.SELECTOR, EAGER).under(tmpfs.enter()));
    return tmpfs;
  }

  private List<Integer> converse(int connections) throws InterruptedException {
    List<Integer> ports = client.dial(server, connections, SMALL);
    client.talk(ROUNDS);
    return ports;
  }

  /** The agents make files meanwhile, so a folder may stay. */
  private static void deleteWhatCanBe(File file) {
    File[] children = file.listFiles();
    for (File child : children == null ? new File[0] : children) {
      deleteWhatCanBe(child);
    }
    file.delete();
  }
}
