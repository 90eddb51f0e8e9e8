package dev.shunt.core.shm.ring;

import static dev.shunt.core.SocketCalls.END_OF_STREAM;
import static dev.shunt.core.SocketCalls.POLL_IN;
import static dev.shunt.core.SocketCalls.POLL_OUT;
import static dev.shunt.core.SocketCalls.SHUT_WRITE;
import static dev.shunt.core.SocketCalls.WOULD_BLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.Buffers;
import dev.shunt.core.FileSource;
import dev.shunt.core.Selection;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.fake.FakeMemory;
import dev.shunt.core.fake.FakeSelection;
import dev.shunt.core.shm.Connection;
import dev.shunt.core.shm.Wire;
import dev.shunt.core.shm.memory.Keeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A writer, a reader, a second selector and a keeper on a 64-byte ring, each choosing its next call
 * by seed, and stalled at random between memory accesses. {@code -Dstress.seeds=N} runs it for
 * longer.
 */
class GateStressTest {
  private static final List<String> STATES =
      List.of("SHUT", "INVITED", "OPEN", "SEALED", "RETIRED");
  private static final Set<String> TRANSITIONS =
      Set.of(
          "SHUT>INVITED",
          "SEALED>INVITED",
          "INVITED>OPEN",
          "OPEN>OPEN",
          "OPEN>SEALED",
          "INVITED>SEALED",
          "INVITED>SHUT",
          "OPEN>SHUT",
          "SEALED>SHUT",
          "SHUT>RETIRED",
          "INVITED>RETIRED",
          "OPEN>RETIRED",
          "SEALED>RETIRED");
  private static final int MIN_SEEDS = Integer.getInteger("stress.seeds", 60);
  private static final int STREAM_BYTES = 6_000;
  private static final int MAX_CALL = 150;
  private static final int FIRST_GATE = 256;

  private final Set<String> seen = ConcurrentHashMap.newKeySet();

  @Test
  void everyTransitionKeepsEveryByte(@TempDir Path shmDir) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    long ringBytes = 0;
    try {
      for (int seed = 0;
          seed < MIN_SEEDS || (!seen.containsAll(TRANSITIONS) && seed < 5_000);
          seed++) {
        ringBytes += new Run(Files.createTempDirectory(shmDir, ""), seed).run(threads);
      }
    } finally {
      threads.shutdownNow();
    }
    seen.remove("RETIRED>RETIRED");
    assertThat(seen).isEqualTo(TRANSITIONS);
    assertThat(ringBytes).isPositive();
  }

  private final class StallingMemory extends FakeMemory {
    @Override
    public long getLongVolatile(long address) {
      stall();
      return super.getLongVolatile(address);
    }

    @Override
    public void putLongRelease(long address, long value) {
      stall();
      super.putLongRelease(address, value);
    }

    @Override
    public boolean compareAndSetLong(long address, long expected, long value) {
      stall();
      boolean won = super.compareAndSetLong(address, expected, value);
      if (won && expected != 0 && (int) address >= FIRST_GATE && (int) address % FIRST_GATE == 0) {
        seen.add(STATES.get(Gate.state(expected)) + ">" + STATES.get(Gate.state(value)));
      }
      return won;
    }

    private void stall() {
      if (ThreadLocalRandom.current().nextInt(40) == 0) {
        LockSupport.parkNanos(1);
      }
    }
  }

  private final class Run {
    private final int seed;
    private final Wire wire;
    private final TcpSocket writer;
    private final TcpSocket reader;
    private final byte[] stream = new byte[STREAM_BYTES];

    /** The writer often waits for the reader, so that a lost wake-up hangs. */
    private final Semaphore delivered = new Semaphore(0);

    private volatile boolean finished;

    Run(Path shmDir, int seed) {
      this.seed = seed;
      Random random = new Random(seed);
      random.nextBytes(stream);
      String spin = List.of("1us", "30us", "300us").get(seed % 3);
      String contact = seed % 5 == 0 ? "200us" : "60s";
      String options = "backoff=false,spin=" + spin + ",contact=" + contact;
      wire = new Wire(shmDir, options, new StallingMemory(), seed % 8 == 7 ? 400 : 100);
      TcpSocket[] ends = wire.connect();
      writer = ends[0];
      reader = ends[1];
    }

    long run(ExecutorService threads) throws Exception {
      FakeSelection bystander = new FakeSelection();
      List<Future<?>> tasks =
          List.of(
              threads.submit(this::write),
              threads.submit(this::read),
              threads.submit(() -> watch(bystander)),
              threads.submit(this::keep));
      try {
        tasks.get(1).get(60, TimeUnit.SECONDS);
        tasks.get(0).get(60, TimeUnit.SECONDS);
        finished = true;
        tasks.get(2).get(60, TimeUnit.SECONDS);
        tasks.get(3).get(60, TimeUnit.SECONDS);
      } catch (Exception failure) {
        throw new AssertionError("seed " + seed, failure);
      }
      wire.layer.close(writer);
      wire.layer.close(reader);
      wire.layer.exiting();
      assertThat(wire.memory.mappings()).isEmpty();
      return writer.sent.ringBytes();
    }

    private Void write() throws Exception {
      Random random = new Random(seed * 31L + 1);
      long source = wire.memory.reserve(stream);
      long vector = wire.memory.reserve(3 * Buffers.IOVEC_SIZE);
      int retireAt = STREAM_BYTES / 2 + random.nextInt(STREAM_BYTES / 2);
      int acknowledged = 0;
      for (int sent = 0; sent < STREAM_BYTES; ) {
        if (sent >= retireAt) {
          Connection.of(writer).outbound.retire();
        }
        int length =
            Math.min(STREAM_BYTES - sent, 1 + random.nextInt(random.nextBoolean() ? 20 : MAX_CALL));
        writer.setBlocking(random.nextBoolean());
        boolean gathers = fillVector(random, vector, source + sent, length);
        Buffers from =
            gathers
                ? new Buffers(wire.memory).wrapVector(vector, 3)
                : new Buffers(wire.memory).wrap(source + sent, length);
        if (random.nextInt(30) == 0) {
          Connection.of(writer).outbound.useTcp(random.nextInt(4));
        }
        long count =
            random.nextInt(20) == 0
                ? wire.layer.transfer(writer, fileOf(from), 0, length)
                : gathers
                    ? wire.router.writev(writer, vector, 3)
                    : wire.router.write(writer, source + sent, length);
        if (count == WOULD_BLOCK) {
          wire.layer.await(writer, POLL_OUT, 0, null);
          continue;
        }
        assertThat(count).isBetween(writer.isBlocking() ? length : 1L, (long) length);
        sent += (int) count;
        if (random.nextInt(3) == 0) {
          delivered.acquire(sent - acknowledged);
          acknowledged = sent;
        }
      }
      wire.layer.shutdown(writer, SHUT_WRITE);
      return null;
    }

    private Void read() throws IOException {
      Random random = new Random(seed * 31L + 2);
      long target = wire.memory.reserve(MAX_CALL);
      long vector = wire.memory.reserve(3 * Buffers.IOVEC_SIZE);
      Selection selection = register(new FakeSelection());
      for (int received = 0; ; ) {
        int length = 1 + random.nextInt(MAX_CALL);
        reader.setBlocking(random.nextInt(3) == 0);
        if (random.nextInt(30) == 0) {
          Connection.of(reader).door.useTcp(random.nextInt(4));
        }
        long count =
            fillVector(random, vector, target, length)
                ? wire.router.readv(reader, vector, 3)
                : wire.router.read(reader, target, length);
        if (count == END_OF_STREAM) {
          assertThat(received).isEqualTo(STREAM_BYTES);
          return null;
        } else if (count != WOULD_BLOCK) {
          assertThat(wire.memory.get(target, (int) count))
              .isEqualTo(Arrays.copyOfRange(stream, received, received + (int) count));
          received += (int) count;
          delivered.release((int) count);
        } else if (random.nextInt(3) == 0) {
          if (!wire.router.await(reader, POLL_IN, 0, null)) {
            wire.kernel.await(reader, POLL_IN, 0, null);
          }
        } else if (random.nextBoolean()) {
          select(selection, -1);
        }
      }
    }

    private Void watch(FakeSelection selection) throws IOException {
      Random random = new Random(seed * 31L + 3);
      register(selection);
      while (!finished && seed % 2 == 0) {
        select(selection, random.nextBoolean() ? 0 : -1);
        LockSupport.parkNanos(random.nextInt(300_000));
      }
      return null;
    }

    /**
     * Takes either end's rings away at any moment, with or without their bytes, after which the two
     * pair again.
     */
    private void keep() {
      Random random = new Random(seed * 31L + 4);
      while (!finished && seed % 4 >= 2) {
        LockSupport.parkNanos(random.nextInt(2_000_000));
        if (random.nextBoolean() && Connection.of(reader).door.lastBytesInRing() > 0) {
          Connection.of(reader).door.recall();
          Connection.of(writer).outbound.resend();
        }
        Connection.of(random.nextBoolean() ? writer : reader).pairing.tick(0);
        wire.host.nanoTime += Keeper.TICK_NANOS;
      }
    }

    private Selection register(FakeSelection selection) {
      wire.layer.keyChanged(selection.register(reader));
      return selection;
    }

    private void select(Selection selection, long timeoutMillis) throws IOException {
      wire.router.select(selection, timeoutMillis);
      assertThat(selection.ready().size()).isLessThanOrEqualTo(1);
      selection.ready().clear();
    }

    /** Returns whether the call is to be a gather or a scatter. */
    private boolean fillVector(Random random, long vector, long address, int length) {
      if (length < 3 || random.nextBoolean()) {
        return false;
      }
      int first = 1 + random.nextInt(length - 2);
      wire.memory.fillVector(vector, address, first, 1, length - first - 1);
      return true;
    }

    private FileSource fileOf(Buffers content) {
      return new FileSource() {
        @Override
        public long sendTo(TcpSocket socket, long position, long length) throws IOException {
          return wire.kernel.write(socket, content, position, length);
        }

        @Override
        public int read(long position, long address, int length) {
          throw new UnsupportedOperationException();
        }
      };
    }
  }
}
