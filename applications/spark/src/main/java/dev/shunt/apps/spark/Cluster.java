package dev.shunt.apps.spark;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.launcher.JavaModuleOptions;

/** Starts a {@link Driver} as {@code spark-submit} would, which Maven Central does not carry. */
public final class Cluster implements AutoCloseable {
  private final Process driver;
  private final BufferedReader results;

  /** The driver and the executors all get these JVM flags, and keep their files in the folder. */
  Cluster(Path directory, List<String> flags) throws IOException {
    Path home = directory.resolve("spark");
    // Spark insists on this folder, though the class path is given.
    Files.createDirectories(home.resolve("jars"));
    String javaHome = System.getProperty("java.home");
    List<String> command = new ArrayList<>(List.of(Path.of(javaHome, "bin/java").toString()));
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(flags);
    command.addAll(
        List.of(
            "-Djava.io.tmpdir=" + home,
            "-cp",
            System.getProperty("java.class.path"),
            Driver.class.getName()));
    command.addAll(flags);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().keySet().removeIf(name -> name.startsWith("SPARK_"));
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                javaHome,
                "SPARK_HOME",
                home.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                Driver.LOOPBACK,
                "SPARK_LOCAL_HOSTNAME",
                Driver.LOOPBACK));
    driver = builder.start();
    results = driver.inputReader();
  }

  /** Runs one job in the working directory. The arguments are the JVM flags. */
  public static void main(String[] flags) throws IOException {
    try (Cluster cluster = new Cluster(Path.of("").toAbsolutePath(), List.of(flags))) {
      System.out.println(cluster.runJob());
    }
  }

  /** Returns what the driver printed. */
  String runJob() throws IOException {
    driver.getOutputStream().write('\n');
    driver.getOutputStream().flush();
    String result = results.readLine();
    if (result == null) {
      throw new IOException("the driver ended before the job did");
    }
    return result;
  }

  /** Waits for the executors too, whose agents report as they exit. */
  @Override
  public void close() throws IOException {
    List<ProcessHandle> executors = driver.descendants().toList();
    driver.getOutputStream().close();
    int status = driver.onExit().join().exitValue();
    executors.forEach(executor -> executor.onExit().join());
    if (status != 0) {
      throw new IOException("the driver exited with status " + status);
    }
  }
}
