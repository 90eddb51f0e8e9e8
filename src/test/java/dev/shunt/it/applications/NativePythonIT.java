package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Namespace;
import dev.shunt.it.harness.Tool;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** PySpark in local mode, whose driver calls its JVM through Py4J, under {@code shunt run}. */
class NativePythonIT extends Preloading {
  private static final String JOB =
      """
      from pyspark import SparkConf, SparkContext
      conf = SparkConf().set("spark.ui.enabled", "false").set("spark.log.level", "ERROR")
      spark = SparkContext("local[2]", "squares", conf=conf)
      total = spark._jvm.java.util.ArrayList()
      print("calls", sum(total.add(call) and total.size() for call in range(1000)))
      squares = spark.parallelize(range(100000), 4).map(lambda n: (n % 3, n * n))
      print("sums", sorted(squares.reduceByKey(lambda a, b: a + b).collect()))
      spark.stop()
      """;

  @Test
  void pySparkGetsItsAnswersOverTheRing() throws Exception {
    Path python = Tool.require("python3").program();
    try (Namespace namespace = Namespace.create()) {
      Jvm job =
          sandbox
              .program(
                  namespace.enter(),
                  "env",
                  "PYTHONPATH=" + Tool.property("it.pyspark"),
                  "PYSPARK_PYTHON=" + python,
                  "SPARK_LOCAL_IP=127.0.0.1",
                  "SPARK_LOCAL_HOSTNAME=localhost",
                  "SPARK_LOCAL_DIRS=" + sandbox.workDir(),
                  "XDG_CACHE_HOME=" + sandbox.workDir(),
                  Jars.built("bin/shunt"),
                  "run",
                  "--native",
                  "--set",
                  "log=info,name=job,backoff=false,spin=5ms,contact=60s,shm-dir="
                      + sandbox.shmDir(),
                  "--",
                  python,
                  "-c",
                  JOB)
              .deadline(Duration.ofMinutes(3))
              .awaitSuccess();

      assertThat(job.stdout())
          .containsExactly(
              "calls 500500",
              "sums [(0, %d), (1, %d), (2, %d)]".formatted(squares(0), squares(1), squares(2)));
      assertOnRing(job, "job");
    }
  }

  private static long squares(int remainder) {
    return IntStream.range(0, 100_000)
        .filter(n -> n % 3 == remainder)
        .mapToLong(n -> (long) n * n)
        .sum();
  }
}
