package dev.shunt.core.shm.pairing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.shunt.core.Journal;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.fake.FakeMemory;
import dev.shunt.core.shm.Connection;
import dev.shunt.core.shm.Wire;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Proxy;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairingTest {
  private static final int VERSION_OFFSET = 8;
  private static final int OFFERER_OFFSET = 16;
  private static final int CLAIM_OFFSET = 40;
  private static final int AGREED_RING_OFFSET = 48;

  @TempDir Path shmDir;

  @Test
  void pairingLeavesNoOfferAndClosingNoMapping() throws IOException {
    Wire wire = new Wire(shmDir, "");
    TcpSocket[] ends = wire.connectAndPair();
    assertThat(files("offer-")).isEmpty();

    wire.layer.close(ends[0]);
    wire.layer.close(ends[1]);
    wire.layer.exiting();
    assertThat(wire.memory.mappings()).isEmpty();
    assertThat(files("")).isEmpty();
  }

  @Test
  void onlyABusyConnectionOffers() throws IOException {
    Wire wire = new Wire(shmDir, "pair=busy");
    TcpSocket[] ends = wire.connect();
    for (int i = 0; i < 127; i++) {
      wire.write(ends[0], "x");
    }
    assertThat(wire.reason(ends[0])).isEqualTo(TcpReason.NOT_BUSY);
    assertThat(files("")).isEmpty();

    for (int i = 0; i < 300; i++) {
      wire.write(ends[0], "x");
    }
    assertThat(wire.reason(ends[0])).isEqualTo(TcpReason.NO_ANSWER);
    assertThat(files("offer-")).hasSize(1);
    wire.layer.close(ends[0]);
    assertThat(files("offer-")).isEmpty();
  }

  @Test
  void aBulkConnectionPairsLaterAndGetsALargerRing() throws IOException {
    assertThat(ringAfterBulkCalls("")).isEqualTo(4 << 20);
    assertThat(ringAfterBulkCalls(",memory=12m")).isEqualTo(256 << 10);
    assertThat(ringAfterBulkCalls(",ring=64k")).isEqualTo(64 << 10);
  }

  private int ringAfterBulkCalls(String options) {
    Wire wire = new Wire(new FakeMemory(), 1024, "shm-dir=" + shmDir + options);
    TcpSocket[] ends = wire.connect();
    for (TcpSocket end : ends) {
      BusyMeter meter = Connection.of(end).meter;
      int calls = 0;
      for (; !meter.isBusy(); calls++) {
        meter.observe(calls + 1, (calls + 1L) << 16);
      }
      assertThat(calls).isGreaterThanOrEqualTo(1024);
    }
    wire.advance(ends[0], ends[1], ends[0], ends[1]);
    int capacity = Connection.of(ends[0]).door.ring().capacity;
    wire.layer.exiting();
    return capacity;
  }

  @Test
  void connectionsThatEndJustAfterBecomingBusyStopPairing() throws IOException {
    Wire wire = new Wire(shmDir, "pair=busy");
    int offers = 0;
    for (int connection = 0; connection < 20; connection++) {
      TcpSocket end = wire.connect()[0];
      for (int i = 0; i < 140; i++) {
        wire.write(end, "x");
      }
      offers += files("offer-").size();
      wire.layer.close(end);
    }
    assertThat(offers).isEqualTo(1);
  }

  @Test
  void endsThatOfferAtOnceStillPair() throws Exception {
    Wire wire = new Wire(shmDir, "");
    for (int round = 0; round < 100; round++) {
      TcpSocket[] ends = wire.connect();
      CyclicBarrier together = new CyclicBarrier(2);
      CompletableFuture<Void> other =
          CompletableFuture.runAsync(
              () -> {
                try {
                  together.await();
                } catch (Exception broken) {
                  throw new AssertionError(broken);
                }
                wire.advance(ends[1]);
              });
      together.await();
      wire.advance(ends[0]);
      other.get();
      wire.advance(ends[0], ends[1], ends[0], ends[1]);

      wire.prove(ends);
      wire.invite(ends[1]);
      assertThat(wire.write(ends[0], "x")).isEqualTo(1);
      assertThat(wire.read(ends[1])).isEqualTo("x");
    }
  }

  @Test
  void aResetConnectionNeverPairsWithItsSuccessor() throws IOException {
    for (int successorsFirstEnd = 0; successorsFirstEnd < 2; successorsFirstEnd++) {
      Wire wire = new Wire(Files.createTempDirectory(shmDir, ""), "");
      TcpSocket old = wire.connect()[0];
      wire.advance(old);
      wire.kernel.reset(old, 0);

      TcpSocket[] next = wire.connect();
      wire.advance(
          next[successorsFirstEnd], old, next[0], next[1], next[0], next[1], next[0], next[1]);

      assertThat(wire.reason(old)).isNotNull();
      wire.prove(next);
      wire.invite(next[1]);
      assertThat(wire.write(next[0], "new")).isEqualTo(3);
      assertThat(wire.read(next[1])).isEqualTo("new");
    }
  }

  @Test
  void aDeadProcesssOfferIsReplaced() throws IOException {
    Wire wire = new Wire(shmDir, "");
    wire.advance(wire.connect()[0]);
    overwriteOffer(OFFERER_OFFSET);

    TcpSocket[] ends = wire.connect();
    wire.advance(ends[1], ends[0], ends[1], ends[0]);
    wire.prove(ends);
    wire.invite(ends[1]);
    assertThat(wire.write(ends[0], "x")).isEqualTo(1);
  }

  @Test
  void anotherVersionMeansTcp() throws IOException {
    Wire wire = new Wire(shmDir, "");
    TcpSocket[] ends = wire.connect();
    wire.advance(ends[0]);
    overwriteOffer(VERSION_OFFSET);

    assertThat(wire.write(ends[1], "hello")).isZero();
    assertThat(wire.read(ends[0])).isEqualTo("hello");
    assertThat(wire.reason(ends[1])).isEqualTo(TcpReason.OTHER_VERSION);
  }

  @Test
  void memoryIsLimitedAndComesBackOnClose() throws IOException {
    Wire wire = new Wire(shmDir, "memory=10k");
    TcpSocket[] first = wire.connectAndPair();
    TcpSocket[] second = wire.connect();
    wire.advance(second);
    assertThat(wire.reason(second[0])).isEqualTo(TcpReason.NO_ROOM);

    wire.layer.close(first[0]);
    wire.layer.close(first[1]);
    wire.connectAndPair();
  }

  @Test
  void anOfferGoesWithItsConnectionThoughItsClaimantDiedBeforeUnlinkingIt() throws IOException {
    Wire wire = new Wire(shmDir, "");
    TcpSocket offerer = wire.connect()[0];
    wire.advance(offerer);
    overwriteOffer(CLAIM_OFFSET);

    wire.layer.close(offerer);
    assertThat(files("offer-")).isEmpty();
  }

  @Test
  void closingLeavesASuccessorsOfferOfTheSameName() throws IOException {
    Wire wire = new Wire(shmDir, "");
    TcpSocket old = wire.connect()[0];
    wire.advance(old);
    Files.delete(files("offer-").get(0));
    wire.advance(wire.connect()[0]);

    wire.layer.close(old);
    assertThat(files("offer-")).hasSize(1);
  }

  @Test
  void aDraftIsSweptThoughAnEarlierSweeperDiedHalfway() throws IOException {
    Folder folder = new Folder(shmDir.toString(), null);
    folder.ensurePrivate();
    Files.createFile(folder.path.resolve("draft-abc"));

    new Wire(shmDir, "").connectAndPair();
    assertThat(files("draft-")).isEmpty();
  }

  @Test
  void anEndWithoutRoomTellsAPeerThatOffersLater() throws IOException {
    Wire wire = new Wire(shmDir, "memory=10k");
    TcpSocket[] first = wire.connectAndPair();
    TcpSocket[] second = wire.connect();
    wire.advance(second[0]);
    wire.layer.close(first[0]);
    wire.advance(second[1]);
    assertThat(files("offer-")).hasSize(1);

    for (int call = 0; call < 100; call++) {
      wire.advance(second);
    }
    assertThat(wire.reason(second[0])).isEqualTo(TcpReason.NO_ROOM);
    assertThat(wire.reason(second[1])).isEqualTo(TcpReason.NO_ROOM);
    assertThat(files("offer-")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 10, 62, 100})
  void anEndThatLackedRoomLongAgoRefusesNoOffer(int peersLead) throws IOException {
    Wire wire = new Wire(shmDir, "memory=10k");
    TcpSocket[] first = wire.connectAndPair();
    TcpSocket[] second = wire.connect();
    wire.advance(second);
    for (int call = 0; call < peersLead; call++) {
      wire.advance(second[0]);
    }
    assertThat(wire.reason(second[1])).isEqualTo(TcpReason.NO_ROOM);
    wire.layer.close(first[0]);
    wire.layer.close(first[1]);
    wire.letTimePass();
    assertThat(wire.memory.mappings()).as("spares").isEmpty();
    wire.host.nanoTime += TimeUnit.SECONDS.toNanos(6);

    for (int call = 0; call < 100; call++) {
      wire.advance(second);
    }
    assertThat(wire.reason(second[1])).isNull();
    wire.prove(second);
    wire.invite(second[1]);
    assertThat(wire.write(second[0], "soon")).isEqualTo(4);
    assertThat(wire.read(second[1])).isEqualTo("soon");
  }

  @Test
  void anUnansweredOfferExpiresAndALatePeerStillPairs() throws IOException {
    Wire wire = new Wire(shmDir, "");
    TcpSocket[] ends = wire.connect();
    wire.advance(ends[0]);
    wire.host.nanoTime += TimeUnit.SECONDS.toNanos(11);
    wire.advance(ends[0], ends[0]);

    assertThat(files("offer-")).isEmpty();
    assertThat(wire.memory.mappings()).isEmpty();
    assertThat(wire.reason(ends[0])).isEqualTo(TcpReason.NO_ANSWER);
    synchronized (Connection.of(ends[0]).pairing) {
      assertThat(CompletableFuture.runAsync(() -> wire.advance(ends[0])))
          .succeedsWithin(Duration.ofSeconds(20));
    }

    wire.advance(ends[1]);
    wire.host.nanoTime += TimeUnit.SECONDS.toNanos(2);
    wire.advance(ends[0], ends[1], ends[0], ends[1]);
    wire.prove(ends);
    wire.invite(ends[1]);
    assertThat(wire.write(ends[0], "late")).isEqualTo(4);
    assertThat(wire.read(ends[1])).isEqualTo("late");
  }

  @Test
  void pairingWaitsWhileTheHeapIsNearlyFull() throws IOException {
    Wire wire = new Wire(shmDir, "");
    TcpSocket[] ends = wire.connect();
    wire.host.heapToSpare = false;
    wire.advance(ends);
    assertThat(files("")).isEmpty();

    wire.host.heapToSpare = true;
    wire.advance(ends[0], ends[1], ends[0], ends[1]);
    assertThat(wire.reason(ends[0])).isNull();
  }

  @Test
  void aFullHeapCostsOneConnectionAndIsNamed() throws IOException {
    FakeMemory fullOnce =
        new FakeMemory() {
          private boolean full = true;

          @Override
          public Region map(FileChannel file, long position, long size) throws IOException {
            if (full) {
              full = false;
              throw new OutOfMemoryError("Java heap space");
            }
            return super.map(file, position, size);
          }
        };
    Wire wire = new Wire(shmDir, "", fullOnce, 1024);
    TcpSocket[] ends = wire.connect();

    assertThat(catchThrowable(() -> wire.write(ends[0], "x"))).isNull();
    assertThat(wire.read(ends[1])).isEqualTo("x");
    assertThat(wire.reason(ends[0])).isEqualTo(TcpReason.HEAP_FULL);
    assertThat(wire.host.messages).singleElement().asString().startsWith("WARN the heap was full");
    wire.layer.close(ends[0]);
    wire.layer.close(ends[1]);
    assertThat(wire.memory.mappings()).isEmpty();
    wire.connectAndPair();
  }

  @Test
  void troubleAfterTheRingsAreAttachedLeavesThemMapped() throws IOException {
    Wire wire = new Wire(shmDir, "");
    TcpSocket[] ends = wire.connect();
    wire.advance(ends);
    wire.host.journal =
        (Journal)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Journal.class},
                (journal, method, arguments) -> {
                  wire.host.journal = null;
                  throw new IllegalStateException("broken");
                });

    wire.advance(ends);

    wire.prove(ends);
    wire.invite(ends[1]);
    assertThat(wire.write(ends[0], "x")).isEqualTo(1);
  }

  @Test
  void aDamagedAnswerIsNotBlamedOnTheFolder() throws IOException {
    Wire wire = new Wire(shmDir, "");
    TcpSocket[] ends = wire.connect();
    wire.advance(ends);
    wire.memory.putLong(wire.memory.mappings().get(0) + AGREED_RING_OFFSET, 64);

    wire.advance(ends);

    assertThat(wire.reason(ends[0])).isEqualTo(TcpReason.DAMAGED);
    assertThat(wire.host.messages).isEmpty();
  }

  private void overwriteOffer(int offset) throws IOException {
    try (RandomAccessFile offer = new RandomAccessFile(files("offer-").get(0).toFile(), "rw")) {
      offer.seek(offset);
      offer.writeLong(42);
    }
  }

  private List<Path> files(String prefix) throws IOException {
    try (Stream<Path> all = Files.walk(shmDir)) {
      return all.filter(Files::isRegularFile)
          .filter(file -> file.getFileName().toString().startsWith(prefix))
          .toList();
    }
  }
}
