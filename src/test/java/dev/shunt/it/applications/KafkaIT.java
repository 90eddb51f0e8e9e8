package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Sandbox;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One KRaft node, with a producer and a consumer that check every record. */
@Tag("heavy")
class KafkaIT {
  private static final int RECORDS = 50_000;
  private static final int SIZE = 1000;
  private static final long PAYLOAD = (long) RECORDS * SIZE;

  @AutoClose final Sandbox sandbox = new Sandbox();

  @Test
  void recordsArriveByTheRingAndLeaveByTransferTo() throws Exception {
    Jvm node = start("Node");
    String port = node.awaitLine("port ");
    Jvm consumer = start("Receiver", port, RECORDS, SIZE);
    Jvm producer = start("Sender", port, RECORDS, SIZE).awaitSuccess();
    consumer.awaitSuccess();
    node.send("");
    node.awaitSuccess();

    assertThat(producer.stdout()).containsExactly("stored " + RECORDS);
    assertThat(consumer.stdout()).containsExactly("checked " + RECORDS);
    Traffic produced = Traffic.sent(producer.connections());
    assertThat(produced.total()).isGreaterThan(PAYLOAD);
    assertThat(produced.ringShare()).isGreaterThan(0.1);
    assertThat(Traffic.received(consumer.connections()).tcp()).isGreaterThan(PAYLOAD);
    for (Jvm jvm : List.of(node, producer, consumer)) {
      assertThat(jvm.warnings()).isEmpty();
    }
    assertThat(sandbox.shmFiles()).isEmpty();
  }

  private Jvm start(String program, Object... arguments) throws IOException {
    return new Application("kafka")
        .java(sandbox, "dev.shunt.apps.kafka." + program, arguments)
        .adapter(Application.FORCED_RING)
        .flags("-Xmx512m", "-XX:TieredStopAtLevel=1")
        .start()
        .deadline(Duration.ofMinutes(3));
  }
}
