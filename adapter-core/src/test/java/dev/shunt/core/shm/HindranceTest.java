package dev.shunt.core.shm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.TcpSocket;
import dev.shunt.core.shm.status.Hindrance;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a paired connection publishes as the cause of its TCP bytes. */
class HindranceTest {
  @TempDir Path shmDir;
  private Wire wire;
  private TcpSocket writer;
  private TcpSocket reader;

  @BeforeEach
  void pair() throws IOException {
    wire = new Wire(shmDir, "");
    TcpSocket[] ends = wire.connectAndPair();
    writer = ends[0];
    reader = ends[1];
    wire.tick();
  }

  @Test
  void aFullRingIsASlowReaderUntilTheReaderSleepsInstead() throws IOException {
    wire.invite(reader);
    assertThat(wire.write(writer, "x".repeat(200))).isEqualTo(64);
    assertThat(causeAfterATick()).isEqualTo(Hindrance.SLOW_READER);
    assertThat(causeAfterATick()).as("while idle").isEqualTo(Hindrance.SLOW_READER);

    assertThat(wire.write(writer, "later")).isZero();
    assertThat(causeAfterATick()).isEqualTo(Hindrance.LONG_WAITS);
  }

  @Test
  void filesCountOnlyIfTheyAreMostOfTheBytes() throws IOException {
    wire.write(writer, "head");
    writer.sent.countFile(5);
    assertThat(causeAfterATick()).isEqualTo(Hindrance.FILES);

    wire.write(writer, "head");
    writer.sent.countFile(3);
    assertThat(causeAfterATick()).isEqualTo(Hindrance.LONG_WAITS);
  }

  private Hindrance causeAfterATick() {
    wire.tick();
    return Connection.of(writer).status.hindrance();
  }
}
