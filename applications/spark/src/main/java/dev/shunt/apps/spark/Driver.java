package dev.shunt.apps.spark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.Arrays;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * The JVM that {@link Cluster} starts. It holds the master and two workers, which each start an
 * executor with the arguments as JVM flags. It runs one job for each byte of input.
 */
public final class Driver {
  static final String LOOPBACK = "127.0.0.1";

  private Driver() {}

  public static void main(String[] executorFlags) throws IOException {
    // The master's and workers' web pages cannot be switched off, and heed only this variable.
    if (!LOOPBACK.equals(System.getenv("SPARK_LOCAL_IP"))) {
      throw new IllegalStateException("set SPARK_LOCAL_IP=" + LOOPBACK + " to stay on loopback");
    }
    try (JavaSparkContext spark = new JavaSparkContext(settings(executorFlags))) {
      while (System.in.read() >= 0) {
        System.out.println("sorted " + Shuffle.run(spark));
      }
    }
  }

  private static SparkConf settings(String[] executorFlags) {
    return new SparkConf()
        .setAppName("shuffle")
        .setMaster("local-cluster[2,1,1024]")
        .set("spark.ui.enabled", "false")
        .set("spark.master.rest.enabled", "false")
        .set("spark.driver.host", LOOPBACK)
        // Otherwise executors on one host read each other's files, and no socket sees the shuffle.
        .set("spark.shuffle.readHostLocalDisk", "false")
        .set("spark.scheduler.minRegisteredResourcesRatio", "1")
        .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "10m")
        // A retry would hide a broken connection.
        .set("spark.task.maxFailures", "1")
        .set("spark.stage.maxConsecutiveAttempts", "1")
        .set("spark.shuffle.io.maxRetries", "0")
        .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .set(
            "spark.executor.extraJavaOptions",
            Arrays.stream(executorFlags).map(flag -> '"' + flag + '"').collect(joining(" ")));
  }
}
