package dev.shunt.apps.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** The one topic, whose single partition holds values that follow from their offsets. */
final class Topic {
  static final String NAME = "records";
  static final String HOST = "127.0.0.1";

  private Topic() {}

  static byte[] value(long offset, int size) {
    byte[] value = new byte[size];
    new SplittableRandom(offset).nextBytes(value);
    return value;
  }

  /** Kafka's defaults, without the clients' telemetry. */
  static Map<String, Object> clientSettings(int port) {
    return new HashMap<>(
        Map.of("bootstrap.servers", HOST + ":" + port, "enable.metrics.push", false));
  }
}
