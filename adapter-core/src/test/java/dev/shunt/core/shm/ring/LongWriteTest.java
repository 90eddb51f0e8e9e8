package dev.shunt.core.shm.ring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.TcpSocket;
import dev.shunt.core.fake.FakeMemory;
import dev.shunt.core.shm.Wire;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A reader that makes room for one more piece every millisecond or so. */
class LongWriteTest {
  private static final int RING = 64;
  private static final int PIECES = 100;

  @TempDir Path shmDir;

  private Runnable afterPublishing = () -> {};

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNonBlockingWriteGivesTheKernelWhatIsLeftAfterTenMilliseconds(boolean blocking)
      throws IOException {
    FakeMemory memory =
        new FakeMemory() {
          @Override
          public boolean compareAndSetLong(long address, long expected, long value) {
            boolean set = super.compareAndSetLong(address, expected, value);
            if ((int) address % Ring.CONTROL_SIZE == 0 && Gate.state(value) == Gate.OPEN) {
              afterPublishing.run();
            }
            return set;
          }
        };
    Wire wire = new Wire(shmDir, "backoff=false,spin=60s", memory, 2 * RING * PIECES);
    TcpSocket[] ends = wire.connectAndPair();
    wire.invite(ends[1]);
    ends[0].setBlocking(blocking);
    afterPublishing = () -> readLate(wire, ends[1]);

    long written = wire.router.write(ends[0], memory.reserve(RING * PIECES), RING * PIECES);

    assertThat(written).as("all that TCP would take").isEqualTo(RING * PIECES);
    assertThat(ends[0].output.ringBytes()).isBetween(1L, (long) RING * (blocking ? PIECES : 11));
  }

  private static void readLate(Wire wire, TcpSocket reader) {
    try {
      Thread.sleep(1);
      wire.read(reader);
    } catch (IOException | InterruptedException unexpected) {
      throw new AssertionError(unexpected);
    }
  }
}
