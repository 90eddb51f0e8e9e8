package dev.shunt.apps.kafka;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The topic's only producer. */
public final class Sender implements AutoCloseable {
  private final Producer<byte[], byte[]> producer;
  private final int size;
  private final List<Future<RecordMetadata>> unconfirmed = new ArrayList<>();
  private long confirmed;

  Sender(int port, int size) {
    this.size = size;
    producer =
        new KafkaProducer<>(
            Topic.clientSettings(port), new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Arguments: {@code PORT RECORDS SIZE}. */
  public static void main(String[] args) throws Exception {
    try (Sender sender = new Sender(Integer.parseInt(args[0]), Integer.parseInt(args[2]))) {
      sender.send(Integer.parseInt(args[1]));
      System.out.println("stored " + sender.confirm());
    }
  }

  void send(int records) {
    for (int i = 0; i < records; i++) {
      byte[] value = Topic.value(confirmed + unconfirmed.size(), size);
      unconfirmed.add(producer.send(new ProducerRecord<>(Topic.NAME, value)));
    }
  }

  /** Waits until each record is stored at its own offset, and returns how many are. */
  long confirm() throws ExecutionException, InterruptedException {
    producer.flush();
    for (Future<RecordMetadata> receipt : unconfirmed) {
      long offset = receipt.get().offset();
      if (offset != confirmed) {
        throw new IllegalStateException("record " + confirmed + " was stored at " + offset);
      }
      confirmed++;
    }
    unconfirmed.clear();
    return confirmed;
  }

  @Override
  public void close() {
    producer.close();
  }
}
