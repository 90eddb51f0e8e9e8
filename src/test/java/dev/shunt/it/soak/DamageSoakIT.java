package dev.shunt.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random bytes over a segment's first page break that connection or nothing. */
@Tag("heavy")
class DamageSoakIT extends Soak {
  private static final int SEGMENTS = size(30, 500);
  private static final int CONTROL_PAGE = 4096;
  private static final int LEASE = 96;
  private static final int SCRIBBLES = 8;
  private static final int BURST_ROUNDS = 20;
  private static final Duration MOMENT = Duration.ofMillis(2);

  private enum Stage {
    OFFERED,
    PAIRING,
    PAIRED
  }

  private Peer server;
  private Peer client;

  @ParameterizedTest
  @EnumSource(names = {"BLOCKING", "SELECTOR"})
  void aDamagedConnectionFailsOrCarriesOn(Style style) throws Exception {
    server = start(style, EAGER);
    client = start(style, EAGER);
    Peer bystander = start(Style.SELECTOR, EAGER);
    bystander.dial(server, 1, SMALL);
    bystander.talk(ROUNDS);

    int broken = 0;
    for (int segment = 0; segment < SEGMENTS; segment++) {
      broken += breaks(Stage.values()[segment % Stage.values().length]) ? 1 : 0;
      bystander.talk(1);
      client.ask("hang-up");
      server.ask("await-open", 1);
      assertThat(offers()).isEmpty();
      // A spare would take the place of the next offer.
      assertThat(usageAt(0, client).segments()).isZero();
    }

    assertThat(server.foundDamage() || client.foundDamage()).as("damage was noticed").isTrue();
    assertThat(usageAt(1, server).segments()).isOne();
    assertEachOnRing(bystander.exit());
    List<ConnectionReport> reports = client.exit();
    assertSomeOnRing(reports);
    server.exit();
    assertThat(sandbox.shmFiles()).isEmpty();
    System.out.printf("%d of %d damaged connections failed%n", broken, SEGMENTS);
  }

  private boolean breaks(Stage stage) throws Exception {
    server.ask("hold");
    client.dial(server, 1, random.nextBoolean() ? SMALL : LARGE);
    client.begin("talk", BURST_ROUNDS);
    // Pairing unlinks the segment, so open it while it is an offer.
    try (RandomAccessFile segment = new RandomAccessFile(awaitOffer(), "rw")) {
      if (stage == Stage.OFFERED) {
        scribble(segment);
      }
      server.ask("admit");
      if (stage == Stage.PAIRED) {
        assertThat(Peer.ports(client.reply())).isEmpty();
        client.begin("talk", BURST_ROUNDS);
      }
      if (stage != Stage.OFFERED) {
        scribble(segment);
      }
      boolean broke =
          !Peer.ports(client.reply()).isEmpty()
              || !Peer.ports(client.ask("talk", BURST_ROUNDS)).isEmpty();
      // This keeps it from becoming a spare, whose expiry the test would have to wait for.
      segment.seek(LEASE);
      segment.writeLong(-1);
      return broke;
    }
  }

  private File awaitOffer() throws Exception {
    await("an offer", () -> !offers().isEmpty());
    return offers().get(0);
  }

  /** Short runs, and runs near the start where the words are dense, are the likeliest. */
  private void scribble(RandomAccessFile segment) throws IOException {
    for (int i = random.nextInt(SCRIBBLES); i >= 0; i--) {
      pauseUpTo(MOMENT);
      int offset = random.nextInt(CONTROL_PAGE >> random.nextInt(7));
      byte[] noise = new byte[(int) Math.pow(CONTROL_PAGE - offset, random.nextDouble())];
      random.nextBytes(noise);
      segment.seek(offset);
      segment.write(noise);
    }
  }
}
