package dev.shunt.apps.kafka;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A consumer that checks the order and every byte of the topic's records. */
public final class Receiver implements AutoCloseable {
  private final Consumer<byte[], byte[]> consumer;
  private final int size;
  private long checked;

  Receiver(int port, int size) {
    this.size = size;
    Map<String, Object> settings = Topic.clientSettings(port);
    settings.put("group.id", "receivers");
    settings.put("auto.offset.reset", "earliest");
    consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.subscribe(List.of(Topic.NAME));
  }

  /** Arguments: {@code PORT RECORDS SIZE}. */
  public static void main(String[] args) {
    try (Receiver receiver = new Receiver(Integer.parseInt(args[0]), Integer.parseInt(args[2]))) {
      System.out.println("checked " + receiver.checkUpTo(Integer.parseInt(args[1])));
    }
  }

  /** Returns how many records have been checked in all. */
  long checkUpTo(long records) {
    while (checked < records) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
        if (record.offset() != checked
            || !Arrays.equals(record.value(), Topic.value(checked, size))) {
          throw new IllegalStateException("record " + checked + " is wrong: " + record);
        }
        checked++;
      }
    }
    return checked;
  }

  @Override
  public void close() {
    consumer.close();
  }
}
