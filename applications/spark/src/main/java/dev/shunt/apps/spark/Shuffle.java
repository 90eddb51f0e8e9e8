package dev.shunt.apps.spark;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** The job: sorts scattered records across the executors, collects them, and checks every byte. */
final class Shuffle {
  private static final int RECORDS = 32_000;
  private static final int RECORD_BYTES = 256;

  /** So many that a task's result is under 1 MiB, and is sent rather than fetched as a block. */
  private static final int PARTITIONS = 16;

  private Shuffle() {}

  /** Returns how many records came back right. */
  static int run(JavaSparkContext spark) {
    List<Tuple2<Integer, byte[]>> sorted =
        spark
            .parallelize(IntStream.range(0, PARTITIONS).boxed().toList(), PARTITIONS)
            .flatMap(
                first ->
                    IntStream.iterate(first, key -> key < RECORDS, key -> key + PARTITIONS)
                        .iterator())
            .mapToPair(key -> new Tuple2<>(key, value(key)))
            .sortByKey()
            .collect();
    int key = 0;
    for (Tuple2<Integer, byte[]> record : sorted) {
      if (record._1() != key || !Arrays.equals(record._2(), value(key))) {
        throw new IllegalStateException("record " + key + " is wrong, with key " + record._1());
      }
      key++;
    }
    if (key != RECORDS) {
      throw new IllegalStateException(key + " records came back, of " + RECORDS);
    }
    return key;
  }

  private static byte[] value(int key) {
    byte[] value = new byte[RECORD_BYTES];
    new SplittableRandom(key).nextBytes(value);
    return value;
  }
}
